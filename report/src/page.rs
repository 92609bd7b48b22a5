//! The page that plays a case's runs.

mod answers;
mod data;
mod finding;

use std::path::Path;

use karel_language::Case;
use karel_model::playback::CasePlayback;
use karel_model::{AnswerComparison, Finding};
use maud::{Html, html};

use crate::html::render_html_file;
use answers::render_answer_table;
use data::render_page_data;
use finding::render_finding_card;

const STYLE: &str = include_str!("../assets/page.css");

/// One scope: each file uses what the earlier ones declare.
const SCRIPT: &str = concat!(
    include_str!("../assets/data.js"),
    include_str!("../assets/player.js"),
    include_str!("../assets/timeline.js"),
    include_str!("../assets/messages.js"),
    include_str!("../assets/board.js"),
    include_str!("../assets/map.js"),
    include_str!("../assets/panels.js"),
    include_str!("../assets/address.js"),
    include_str!("../assets/main.js"),
);

/// Renders a self-contained HTML file, under 2 MB, that plays the runs of `playback` step by step
/// and says where steps are omitted.
pub fn render_case_page(case: &Case, title: &str, playback: &CasePlayback) -> String {
    render_page(case, title, playback, None)
}

/// Renders the page of the input of `finding`, below its verdict, suspects and notes. It links to the other
/// files of `directory`, in which it is saved.
pub fn render_finding_page(finding: &Finding, directory: &Path, playback: &CasePlayback) -> String {
    render_page(&finding.input, &finding.subject, playback, Some((finding, directory)))
}

fn render_page(case: &Case, title: &str, playback: &CasePlayback, saved_finding: Option<(&Finding, &Path)>) -> String {
    let finding = saved_finding.map(|(finding, _)| finding);
    let comparison = AnswerComparison::new(&playback.answers, finding);
    let playable_runs: Vec<usize> = playback.runs.iter().map(|run| run.run_index).collect();
    let is_collapsed = finding.is_some_and(|finding| finding.select_run_to_explain(&playback.answers).is_none());
    let body = html! {
        @if let Some((finding, directory)) = saved_finding { (render_finding_card(finding, directory, &comparison)) }
        noscript { p.card { "Playing a run needs JavaScript. The answers are in the table below." } }
        details #fold open[!is_collapsed] {
            summary hidden[!is_collapsed] { "Play the input's runs" }
            (render_player())
        }
        section.card { h2 { "Answers" } (render_answer_table(case, &comparison, &playable_runs)) }
        // The data holds only the case and our own messages, none of which has a `<`.
        script #data type="application/json" { (Html::from_already_escaped(render_page_data(case, playback))) }
        script type="module" { (Html::from_already_escaped_const(SCRIPT)) }
    };
    render_html_file(title, STYLE, body)
}

fn render_player() -> Html {
    html! {
        div.column #player {
            section.card #story {
                div.row { h2 #heading {} select #run aria-label="Run" {} }
                p #summary {}
                p.summarized #summarized hidden {}
            }
            div.columns {
                section.card #stage aria-label="Board" {
                    div.scroll.plan { svg #board role="img" {} }
                    (render_legend(&[
                        ("start", "start"), ("path", "path"), ("goal", "end"), ("cycle", "cycle"), ("wall", "barrier"),
                    ]))
                }
                div #sidebar { (render_controls()) (render_panels()) }
            }
            (render_map())
        }
    }
}

fn render_controls() -> Html {
    let buttons = [
        ("start", "Start", "Home", "Home"),
        ("back", "Back", "←", "ArrowLeft"),
        ("play", "Play", "Space", "Space"),
        ("step", "Step", "→", "ArrowRight"),
        ("over", "Over", "O", "O"),
        ("end", "End", "End", "End"),
    ];
    html! {
        section.card #playback aria-label="Playback" {
            div.controls {
                @for (id, label, key, shortcut) in buttons {
                    button id=(id) aria-keyshortcuts=(shortcut) { span { (label) } kbd aria-hidden="true" { (key) } }
                }
            }
            div.row {
                input #seek type="range" min="0" aria-label="Step";
                select #speed aria-label="Speed" {
                    @for speed in [1, 4, 16, 100, 2000] {
                        option value=(speed) selected[speed == 4] { (speed) " a second" }
                    }
                }
            }
            div #status aria-live="polite" aria-atomic="true" {
                p.row { b { "Robot at " code #pose {} } span.muted #clock {} }
                p { b #notice {} " " span #action {} }
            }
        }
    }
}

/// The source, the stack and the cycle. Where they do not fit beside the board together, tabs select one.
fn render_panels() -> Html {
    html! {
        div #tabs role="group" aria-label="Panel" {
            @for (panel, label) in [("source", "Source"), ("stack", "Call stack"), ("cycle", "The cycle")] {
                button id={ (panel) "-tab" } data-panel=(panel) { (label) }
            }
        }
        section.card.panel #source-card {
            div.row { h2 { "Source" } (render_legend(&[("repeats", "repeats for ever")])) }
            div.scroll #source tabindex="0" {}
        }
        section.card.panel #stack-card {
            div.row { h2 { "Call stack" } span.muted #depth {} }
            ol.scroll #stack tabindex="0" {}
        }
        section.card.panel #cycle-card hidden {
            div.row { h2 { "The cycle" } span.muted #period {} }
            ol.scroll #cycle {}
        }
    }
}

fn render_map() -> Html {
    html! {
        section.card #starts {
            h2 { "From which starts does it halt?" }
            div.row { p #halting {} (render_legend(&[("halts", "halts"), ("endless", "never ends")])) }
            p #probe aria-live="polite" {}
            div.scroll.plan #atlas tabindex="0" role="application" aria-label="Map of starts" { svg #map {} }
            p.muted #map-help { "A cell has a mark for each heading. Point, tap or use the arrow keys." }
        }
    }
}

fn render_legend(entries: &[(&str, &str)]) -> Html {
    html! { ul.legend { @for (class, meaning) in entries { li class={ "key-" (class) } { (meaning) } } } }
}
