//! `--like` and a `--max-MEASURE` for every measure.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};
use karel_model::{Bound, Bounds, Measure};
use karel_runner::Quiet;
use karel_testdata::TestSet;

const LIKE_OPTION: &str = "like";
const PLACEHOLDER_OPTION: &str = "max-MEASURE";
const HELP_HEADING: &str = "Bounds on inputs";

pub struct BoundArguments {
    like: Option<PathBuf>,
    explicit: Vec<(Measure, Bound)>,
}

impl BoundArguments {
    /// Returns the bounds of `--like`, each overridden by its `--max-MEASURE` if that is given.
    pub fn load_bounds(&self) -> anyhow::Result<Bounds> {
        let base = match self.like.as_deref() {
            None => Bounds::default(),
            Some(data_path) if data_path == Path::new("contest") => Bounds::contest(),
            Some(data_path) => TestSet::read(data_path, NonZeroUsize::MIN, &Quiet)?.to_bounds()?,
        };
        Ok(self.explicit.iter().fold(base, |bounds, &(measure, bound)| bounds.with_bound(measure, bound)))
    }
}

fn format_option_name(measure: Measure) -> String {
    format!("max-{measure}")
}

fn create_option(measure: Measure) -> Arg {
    let min_value = measure.min_value();
    let parse_bound = move |text: &str| {
        let bound = Bound::parse(text).ok_or("expected a whole number, such as 2000 or 1e9".to_owned())?;
        if bound.value() < min_value.into() { Err(format!("every input has at least {min_value}")) } else { Ok(bound) }
    };
    Arg::new(format_option_name(measure))
        .long(format_option_name(measure))
        .value_name("N")
        .value_parser(parse_bound)
        .hide(true)
}

/// The one entry in `--help` that stands for the hidden option of each measure.
fn create_placeholder_option() -> Arg {
    let names = Vec::from_iter(Measure::iter_bounded().map(|measure| measure.to_string())).join(", ");
    let reject = |_: &str| Err::<Bound, _>("replace MEASURE with the name of one, as in --max-rows 20");
    let option = Arg::new(PLACEHOLDER_OPTION).long(PLACEHOLDER_OPTION).value_name("N").value_parser(reject);
    option.help(format!("At most N of a measure: {names}")).help_heading(HELP_HEADING)
}

impl Args for BoundArguments {
    fn augment_args(command: Command) -> Command {
        let like = Arg::new(LIKE_OPTION).long(LIKE_OPTION).value_name("DATA").value_parser(value_parser!(PathBuf));
        let help = "Bound every measure by its maximum in these tests; `contest` is the World Finals data";
        command
            .arg(like.help(help).help_heading(HELP_HEADING))
            .arg(create_placeholder_option())
            .args(Measure::iter_bounded().map(create_option))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for BoundArguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let explicit = Measure::iter_bounded()
            .filter_map(|measure| Some((measure, *matches.get_one(&format_option_name(measure))?)));
        Ok(Self { like: matches.get_one(LIKE_OPTION).cloned(), explicit: explicit.collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}
