//! What every page shares: the head, the base style, the security policy, and inline markup.

use karel_language::printable;
use maud::{DOCTYPE, Html, html};

use crate::format::truncate_line;

const BASE_STYLE: &str = include_str!("../assets/base.css");

/// Forbids every request, so that a page behaves the same with and without a network.
const CONTENT_SECURITY_POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// Occurs near the start of every page, and distinguishes our pages from other files.
pub const GENERATOR_MARK: &str = r#"<meta name="generator" content="karel">"#;

const MAX_TITLE_CHARS: usize = 300;

/// A whole file: `body` under a heading, with `style` added to the common one.
pub fn render_html_file(title: &str, style: &'static str, body: Html) -> String {
    let title = truncate_line(title, MAX_TITLE_CHARS);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                (Html::from_already_escaped_const(GENERATOR_MARK))
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (Html::from_already_escaped_const(BASE_STYLE)) (Html::from_already_escaped_const(style)) }
            }
            body {
                header { p.brand { "Karel the Robot" } h1 { (title) } }
                main { (body) }
            }
        }
    };
    page.into_string()
}

/// Renders `text`, in which pairs of backticks delimit code. With an unpaired backtick, all are literal.
pub fn render_prose(text: &str) -> Html {
    let text = printable(text);
    html! {
        @if text.matches('`').count().is_multiple_of(2) {
            @for (index, part) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        } @else { (text) }
    }
}

/// Renders `text`, which has one quotation in backticks. Backticks inside the quotation are literal.
pub fn render_quoting_prose(text: &str) -> Html {
    let text = printable(text);
    html! {
        @if let Some((before, rest)) = text.split_once('`') && let Some((quotation, after)) = rest.rsplit_once('`') {
            (before) code { (quotation) } (after)
        } @else { (text) }
    }
}
