//! Diagnostics as plain data. Rendering them is the command's job.

use lazuli_ir::Span;

/// What a diagnostic means for the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// rustc would reject the program.
    Error,
    /// Worth saying, but the verdict stands.
    Warning,
    /// Something could not be checked, so "no errors" cannot be promised.
    Undecided,
    /// The input is past a stated limit and was refused.
    Limit,
}

/// A span with words about it. The message may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    /// What is pointed at.
    pub span: Span,
    /// What is said of it.
    pub message: String,
}

/// One message to the user.
///
/// ```
/// # use lazuli_hir::Diagnostic;
/// # let span = lazuli_ir::Span::NONE;
/// let error = Diagnostic::error(span, "cannot find trait `Foo` in this scope")
///     .code("E0405")
///     .label("not found in this scope");
/// assert!(error.is_error());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Diagnostic {
    /// What it means for the verdict.
    pub level: Level,
    /// rustc's error code, such as `E0277`.
    pub code: Option<&'static str>,
    /// The headline.
    pub message: String,
    /// Where it is. The span is [`Span::NONE`] if it has no place.
    pub primary: Label,
    /// Other places that bear on it.
    pub secondary: Vec<Label>,
    /// Background, one paragraph each.
    pub notes: Vec<String>,
    /// What the user can do about it.
    pub helps: Vec<String>,
}

impl Diagnostic {
    /// A diagnostic of any level.
    pub fn new(level: Level, span: Span, message: impl Into<String>) -> Self {
        Self {
            level,
            code: None,
            message: message.into(),
            primary: Label { span, message: String::new() },
            secondary: Vec::new(),
            notes: Vec::new(),
            helps: Vec::new(),
        }
    }

    /// An error that rustc would also give.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Level::Error, span, message)
    }

    /// A warning.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Level::Warning, span, message)
    }

    /// Something that could not be checked; the message says why.
    pub fn undecided(span: Span, message: impl Into<String>) -> Self {
        Self::new(Level::Undecided, span, message)
    }

    /// A refusal of input past a limit; the message states the limit.
    pub fn limit(span: Span, message: impl Into<String>) -> Self {
        Self::new(Level::Limit, span, message)
    }

    /// Sets rustc's error code.
    pub fn code(mut self, code: &'static str) -> Self {
        self.code = Some(code);
        self
    }

    /// Sets the words under the primary span.
    pub fn label(mut self, message: impl Into<String>) -> Self {
        self.primary.message = message.into();
        self
    }

    /// Points at another place. Does nothing if `span` is [`Span::NONE`].
    pub fn secondary(mut self, span: Span, message: impl Into<String>) -> Self {
        if span != Span::NONE {
            self.secondary.push(Label { span, message: message.into() });
        }
        self
    }

    /// Adds a note.
    pub fn note(mut self, message: impl Into<String>) -> Self {
        self.notes.push(message.into());
        self
    }

    /// Adds advice.
    pub fn help(mut self, message: impl Into<String>) -> Self {
        self.helps.push(message.into());
        self
    }

    /// The primary span.
    pub fn span(&self) -> Span {
        self.primary.span
    }

    /// Whether rustc would reject the program for this.
    pub fn is_error(&self) -> bool {
        self.level == Level::Error
    }
}
