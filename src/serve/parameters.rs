//! A request's parameters, read as the command line's options so that both take the same values.
//!
//! A route gets only the options that it declares, and none of those names a file.

use clap::{Args, Command, FromArgMatches};
use domtb::{Game, Notation, Player, Style};

use crate::cli::failure::{Failure, Status};
use crate::cli::options::{NOTATIONS, PLAYERS, game, one_of};

/// The parameters of every route.
#[derive(Args)]
pub struct Conventions {
    #[arg(long, ignore_case = true, value_parser = game())]
    pub game: Option<Game>,
    #[arg(long, ignore_case = true, value_parser = one_of(PLAYERS))]
    left: Option<Player>,
    #[arg(long, ignore_case = true, value_parser = one_of(NOTATIONS))]
    notation: Option<Notation>,
}

impl Conventions {
    pub fn or(&self, default: Style) -> Style {
        let (game, left) = (self.game.unwrap_or(default.game), self.left.unwrap_or(default.left));
        Style::new(game, left, self.notation.unwrap_or(default.notation))
    }
}

pub fn read<T: Args>(query: &str) -> Status<(T, Conventions)> {
    let command = Command::new("").no_binary_name(true).disable_help_flag(true);
    let mut command = Conventions::augment_args(T::augment_args(command));
    let mut arguments = Vec::new();
    for (name, value) in form_urlencoded::parse(query.as_bytes()) {
        arguments.extend(argument(&command, &name, &value)?);
    }
    let parsed = command.try_get_matches_from_mut(arguments).and_then(|matches| {
        Ok((T::from_arg_matches(&matches)?, Conventions::from_arg_matches(&matches)?))
    });
    parsed.map_err(|error| Failure::usage(complaint(&command, &error)))
}

/// The option that a parameter stands for. A flag that is false stands for none.
fn argument(command: &Command, name: &str, value: &str) -> Status<Option<String>> {
    let long = name.replace('_', "-");
    let Some(option) = command.get_arguments().find(|it| it.get_long() == Some(&long)) else {
        let known = Vec::from_iter(command.get_arguments().map(|it| it.get_id().as_str()));
        let known = known.join(", ");
        return Err(Failure::usage(format!("unknown parameter `{name}`; this route has {known}")));
    };
    match (option.get_action().takes_values(), value) {
        // Read as it came, the switch `+-1` would be the number -1.
        (true, _) if value.starts_with(" -") => {
            Err(Failure::usage(format!("a + in an address is a space, so write %2B in `{name}`")))
        }
        (true, _) => Ok(Some(format!("--{long}={value}"))),
        (false, "" | "true" | "1") => Ok(Some(format!("--{long}"))),
        (false, "false" | "0") => Ok(None),
        (false, _) => Err(Failure::usage(format!("`{name}` is true or false, not `{value}`"))),
    }
}

/// What the command line would say, on one line and with options spelled as parameters.
fn complaint(command: &Command, error: &clap::Error) -> String {
    let text = error.to_string();
    let first = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let line = Vec::from_iter(first.split_whitespace()).join(" ").replace("argument", "parameter");
    command
        .get_arguments()
        .fold(line, |line, option| line.replace(&option.to_string(), option.get_id().as_str()))
}
