//! What trials can say of a statement.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Confirmed,
    Refuted,
    /// The trials leave room both for the statement and for its opposite.
    Undecided,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Confirmed, Self::Refuted, Self::Undecided];

    pub fn on_claim(self) -> &'static str {
        match self {
            Self::Confirmed => "holds",
            Self::Refuted => "does not hold",
            Self::Undecided => "undecided",
        }
    }

    pub fn on_figure(self) -> &'static str {
        match self {
            Self::Confirmed => "agrees",
            Self::Refuted => "differs",
            Self::Undecided => "undecided",
        }
    }
}
