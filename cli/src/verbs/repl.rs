//! `repl`: loads the source once, then answers goals as they are typed.

use std::path::Path;

use anyhow::Result;
use lazuli_frontend::Session;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper, Highlighter, Hinter, Validator};

use super::ask::load_for_goals;
use super::request::Request;
use crate::analysis::{Analysis, Place};

use crate::status::Status;

const HELP: &str = "\
GOAL              answer yes, no or maybe, as in `Vec<u8>: IntoIterator<Item = _>`
:normalize TYPE   resolve the aliases in a type
:explain GOAL     show the proof, or where it fails
:in [PATH]        ask inside this item or module, or again at the root
:quit             leave, as Ctrl-D does
A command may be shortened to its first letter. Tab completes paths.";

pub fn run(request: Request<'_>, root: Option<&Path>) -> Result<Status> {
    let (analysis, _) = load_for_goals(request, root)?;
    let mut repl = Repl { request, analysis, place: Place { within: None, wants_reasons: true } };
    let config =
        Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
    let mut editor: Editor<Paths<'_>, DefaultHistory> = Editor::with_config(config)?;
    editor.set_helper(Some(Paths(analysis.session)));
    // The history is a convenience, so the goals are answered even where it cannot be kept.
    let history = dirs::data_local_dir()
        .map(|folder| folder.join("lazuli-history"))
        .filter(|_| is_terminal());
    if let Some(history) = &history {
        _ = editor.load_history(history);
        eprintln!("Type a goal, or :help.");
    }
    loop {
        match editor.readline("?- ") {
            Ok(line) if repl.obey(line.trim())? => {}
            Err(ReadlineError::Interrupted) => {}
            Ok(_) | Err(ReadlineError::Eof) => return Ok(Status::Success),
            Err(error) => return Err(error.into()),
        }
        if let Some(history) = &history {
            _ = editor.append_history(history);
        }
    }
}

fn is_terminal() -> bool {
    std::io::IsTerminal::is_terminal(&std::io::stdin())
}

struct Repl<'a> {
    request: Request<'a>,
    analysis: &'static Analysis<'static>,
    place: Place,
}

impl Repl<'_> {
    /// Does what a line says, and returns whether to go on.
    fn obey(&mut self, line: &str) -> Result<bool> {
        let (analysis, printer) = (self.analysis, self.request.printer(self.analysis.session));
        let is_command = line.starts_with(':') && !line.starts_with("::");
        let (command, text) =
            if is_command { line.split_once(' ').unwrap_or((line, "")) } else { ("", line) };
        match (command, text.trim()) {
            ("", "") => {}
            ("", goal) => printer.answer(&analysis.prove(goal, self.place))?,
            (":n" | ":normalize", ty) => printer.answer(&analysis.normalize(ty, self.place))?,
            (":e" | ":explain", goal) => {
                let (answered, steps) = analysis.explain(goal, self.place);
                printer.explanation(&answered, &steps, false)?;
            }
            (":i" | ":in", "") => self.place.within = None,
            (":i" | ":in", path) => match analysis.session.resolve_item(path) {
                Ok(item) => self.place.within = Some(item),
                Err(error) => printer.aside(&[*error])?,
            },
            (":q" | ":quit", _) => return Ok(false),
            _ => eprintln!("{HELP}"),
        }
        Ok(true)
    }
}

#[derive(Helper, Highlighter, Hinter, Validator)]
struct Paths<'a>(&'a Session);

impl Completer for Paths<'_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = &line[..cursor];
        let path = typed[typed
            .trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | ':'))
            .len()..]
            .to_owned();
        // In `T:Clone`, the colon is no part of the path.
        let path =
            path.replace("::", " ").rsplit(':').next().unwrap_or_default().replace(' ', "::");
        let (module, start) =
            path.rsplit_once("::").map_or((None, &*path), |(module, start)| (Some(module), start));
        let names = self.0.names(module).into_iter().filter(|name| name.starts_with(start));
        Ok((cursor - start.len(), names.map(String::from).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tab_completes_the_last_segment_of_a_path() {
        let session =
            Session::from_text("lib.rs".as_ref(), "struct Page;".into(), &Default::default())
                .unwrap();
        let history = DefaultHistory::new();
        let complete = |line: &str| {
            Paths(&session).complete(line, line.len(), &Context::new(&history)).unwrap()
        };
        assert_eq!(complete("Vec<Pag"), (4, vec!["Page".to_owned()]));
        assert_eq!(complete("u8:std::fmt::Disp"), (13, vec!["Display".to_owned()]));
    }
}
