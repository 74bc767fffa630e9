//! A study's claims and published figures, with our verdicts.

use std::path::PathBuf;

use itertools::{Itertools, izip};

use super::answer::Finding;
use super::error::ReportError;
use super::progress::Progress;
use super::table::Level::{Csv, Page};
use super::table::{Cell, Rows, Table};
use super::unit::{Unit, counted, listed};
use crate::analysis::{
    Analysis, COST_MARGIN, Evidence, Objection, RATE_MARGIN, Replication, Verdict, paper_study,
};
use crate::results::{Measure, Results};
use crate::spec::study::{Claim, Merit, Study};

/// The differing figures that the summary spells out.
const MAX_NAMED: usize = 3;

/// For each [`Verdict`], what is said of one and of several.
type Words = [[&'static str; 2]; 3];
const UNDECIDED: [&str; 2] = ["is undecided", "are undecided"];
const ON_CLAIMS: Words = [
    ["holds", "hold"],
    ["does not hold", "do not hold"],
    UNDECIDED,
];
const ON_FIGURES: Words = [["agrees", "agree"], ["differs", "differ"], UNDECIDED];

impl Verdict {
    fn word(self, words: Words) -> &'static str {
        match self {
            Self::Undecided => "undecided",
            _ => words[self as usize][0],
        }
    }

    fn badge(self, words: Words) -> Cell {
        let classes = ["badge good", "badge bad", "badge"];
        Cell::Badge(self.word(words), classes[self as usize])
    }
}

/// Such as "2 hold and 1 is undecided", unless there are none.
fn tally(verdicts: impl Iterator<Item = Verdict>, words: Words) -> Option<String> {
    let part = |(n, verdict)| format!("{n} {}", words[verdict as usize][usize::from(n > 1)]);
    listed(verdicts.sorted().dedup_with_count().map(part))
}

/// A claim, and what the trials say of it, in words.
struct Judgement<'a> {
    statement: &'a str,
    source: &'a str,
    verdict: Verdict,
    criterion: String,
    found: String,
    grounds: String,
}

impl<'a> Judgement<'a> {
    fn new(analysis: &Analysis, claim: &'a Claim) -> Self {
        let (verdict, evidence) = analysis.judge(claim);
        let percent = |share| Unit::Share.show(share);
        let (merit, unit) = match claim.by.unwrap_or(Merit::Success) {
            Merit::Success => ("success", Unit::Share),
            Merit::Evaluations => ("typical ERT in evaluations", Unit::Number),
            Merit::Iterations => ("typical ERT in iterations", Unit::Number),
            Merit::Seconds => ("typical ERT in CPU time", Unit::Seconds),
            Merit::BestSeconds => ("the best run's mean place in time", Unit::Number),
        };
        let mut places = claim.order.iter().filter_map(|it| listed(it.solvers()));
        let mut criterion = match (&claim.solver, claim.claimed_rates()) {
            (Some(name), [least, 1.0]) => format!("{name} solves at least {}", percent(least)),
            (Some(name), [0.0, most]) => format!("{name} solves at most {}", percent(most)),
            (Some(name), rates) => format!("{name} solves {}", rates.map(percent).join(" to ")),
            (None, _) => format!("by {merit}: {}", places.join(", then ")),
        };
        if let Some(puzzles) = claim.puzzle.as_ref().or(claim.group.as_ref()) {
            criterion += &format!(", on {puzzles}");
        }
        let (found, grounds) = match evidence {
            Evidence::Flawed(name) => (
                "nothing".to_owned(),
                format!("the trials of {name} do not follow from their seeds"),
            ),
            Evidence::Solved(totals) => (
                format!("{} of {}", totals.solved, totals.trials),
                match totals.success().interval {
                    Some(rate) => format!("interval {}–{}", percent(rate.low), percent(rate.high)),
                    None => "no trials".to_owned(),
                },
            ),
            Evidence::Order(figures, objection) => {
                let show = |(name, figure)| format!("{name} {}", unit.show(figure));
                (figures.into_iter().map(show).join(", "), grounds(objection))
            }
        };
        Self {
            statement: &claim.statement,
            source: match &*claim.source {
                "" => "this experiment",
                source => source,
            },
            verdict,
            criterion,
            found,
            grounds,
        }
    }
}

fn grounds(objection: Option<Objection>) -> String {
    match objection {
        None => "each gap is significant".to_owned(),
        Some(Objection::Reversed([better, worse])) => format!("{worse} beats {better}"),
        Some(Objection::Unproved([better, worse], doubt)) => match doubt.reason() {
            Some(reason) => format!("{better} is not shown to beat {worse}, since {reason}"),
            None => format!("{better} is not shown to beat {worse}"),
        },
    }
}

impl Replication<'_> {
    fn unit(&self) -> Unit {
        self.measure.map_or(Unit::Share, Measure::unit)
    }

    /// The puzzle or group that it is about, if not all.
    fn part(&self) -> Option<&str> {
        self.row.puzzle.as_deref().or(self.row.group.as_deref())
    }
}

/// A study, and what the trials say of each part of it.
pub(super) struct Assessment<'a> {
    claims: Rows<Judgement<'a>>,
    figures: Rows<Replication<'a>>,
}

impl<'a> Assessment<'a> {
    pub fn new(analysis: &Analysis, study: &'a Study) -> Self {
        let figures = (study.published.iter()).flat_map(|row| analysis.replications(row));
        Self {
            claims: Rows::of(study.claims.iter().map(|it| Judgement::new(analysis, it))),
            figures: Rows::of(figures),
        }
    }

    /// `None` if there is nothing to judge.
    pub fn finding(&self) -> Option<Finding> {
        let mut sentences = Vec::new();
        for whose in self.claims.0.iter().map(|it| it.source).unique() {
            let own = self.claims.0.iter().filter(|it| it.source == whose);
            let tally = tally(own.map(|it| it.verdict), ON_CLAIMS)?;
            sentences.push(format!("Claims of {whose}: {tally}."));
        }
        sentences.extend((self.tally_of_figures()).map(|it| format!("Published figures: {it}.")));
        sentences.extend(self.differences());
        Some(Finding {
            headline: sentences.first()?.clone(),
            detail: sentences[1..].join(" "),
        })
    }

    /// Times are left out, since they are never judged.
    fn tally_of_figures(&self) -> Option<String> {
        let judged = (self.figures.0.iter()).filter(|it| it.measure != Some(Measure::Seconds));
        tally(judged.map(|it| it.verdict), ON_FIGURES)
    }

    fn differences(&self) -> Vec<String> {
        let describe = |it: &Replication| {
            let on = it.part().map_or(String::new(), |it| format!(" on {it}"));
            let (name, what) = (&it.row.solver, it.key.replace('_', " "));
            let [ours, theirs] = [it.ours.value, it.published].map(|value| it.unit().show(value));
            format!("For {name}{on}, our {what} of {ours} differs from the published {theirs}.")
        };
        let differing = (self.figures.0.iter()).filter(|it| it.verdict == Verdict::Refuted);
        let mut sentences = differing.map(describe).collect_vec();
        if sentences.len() > MAX_NAMED {
            let others = counted(sentences.split_off(MAX_NAMED).len(), "more difference");
            sentences.push(format!("published.csv has {others}."));
        }
        sentences
    }

    pub fn claims(&self) -> Table {
        let rows = &self.claims;
        let only = rows.0.iter().map(|it| it.source).all_equal_value();
        Table {
            name: "claims",
            title: only.map_or("The claims".to_owned(), |only| format!("The claims of {only}")),
            note: "A claim about success holds if the whole 95% interval of our rate bears it out, and an order holds if each solver is shown to beat \
                   every later one. A claim does not hold if its opposite is shown in the same way. Otherwise it is undecided, and more trials may settle it."
                .to_owned(),
            columns: vec![
                rows.text("claim", "Claim", |it| it.statement),
                rows.cells("verdict", "Verdict", |it| it.verdict.badge(ON_CLAIMS)),
                rows.text("criterion", "Test", |it| &it.criterion).at(Page),
                rows.text("evidence", "Found", |it| &it.found).at(Csv),
                rows.text("grounds", "Found", |it| format!("{}; {}", it.found, it.grounds)),
                rows.text("source", "Whose claim", |it| it.source).at(Page).shown_if(only.is_err()),
            ],
        }
    }

    pub fn published(&self) -> Table {
        let rows = &self.figures;
        let only = rows.0.iter().map(|it| &*it.row.source).all_equal_value();
        let ours = |key, heading, field: usize| {
            let value = |it: &Replication| it.ours.fields()[field].unwrap_or(f64::NAN);
            rows.cells(key, heading, |it| Cell::value(value(it), it.unit()))
        };
        Table {
            name: "published",
            title: match only {
                Ok("") | Err(_) => "Published figures beside ours".to_owned(),
                Ok(only) => format!("The figures of {only} beside ours"),
            },
            note: format!(
                "Had the paper run our solver, its figure would fall in the expected range 19 times in 20, given the sizes of both samples. A figure outside \
                 it differs. One inside it agrees if the trials also rule out a gap of {} points in a success rate, or a factor of {COST_MARGIN} in a cost. \
                 Our best or slowest is the typical one of as many runs as the paper made. Times come from another machine, and are not judged.",
                100.0 * RATE_MARGIN
            ),
            columns: vec![
                rows.text("source", "Source", |it| &it.row.source)
                    .at(Page)
                    .shown_if(only.is_err()),
                rows.text("solver", "Solver", |it| &it.row.solver),
                rows.text("puzzle", "Puzzles", |it| it.part().unwrap_or("all"))
                    .shown_if(rows.0.iter().any(|it| it.part().is_some())),
                rows.text("statistic", "Statistic", |it| it.key),
                rows.cells("published", "Published", |it| {
                    Cell::value(it.published, it.unit())
                }),
                ours("ours", "Ours", 0),
                ours("low", "Expected from", 1).at(Page),
                ours("high", "Expected to", 2).at(Page),
                rows.cells("verdict", "Verdict", |it| it.verdict.badge(ON_FIGURES)),
            ],
        }
    }

    /// Its rows of a table of several studies: each claim, and then all the figures together.
    fn overview(&self, title: &str) -> Vec<[String; 5]> {
        let mut rows = Vec::new();
        for it in &self.claims.0 {
            let verdict = it.verdict.word(ON_CLAIMS);
            rows.push([title, it.statement, it.source, verdict, &it.found].map(str::to_owned));
        }
        let sources = listed(self.figures.0.iter().map(|it| &it.row.source).unique());
        if let Some((sources, tally)) = sources.zip(self.tally_of_figures()) {
            let (claim, found) = ("The published figures", self.differences().join(" "));
            rows.push([title.to_owned(), claim.to_owned(), sources, tally, found]);
        }
        rows
    }
}

/// One table of the studies in several results folders, and its warnings.
pub(crate) fn overview(folders: &[PathBuf]) -> Result<(Table, Vec<String>), ReportError> {
    let (mut rows, mut warnings) = (Rows(Vec::new()), Vec::new());
    for folder in folders {
        let mut results = Results::open(folder)?;
        let progress = Progress::keep_common(&mut results);
        let analysis = Analysis::new(&results, None);
        let own = Assessment::new(&analysis, &analysis.study()).overview(&results.design().title);
        if own.is_empty() {
            return Err(ReportError::NoStudy(folder.clone()));
        }
        rows.0.extend(own);
        let warning = progress.warning(&results);
        warnings.extend(warning.map(|warning| format!("{}: {warning}", folder.display())));
    }
    let table = Table {
        name: "verdicts",
        title: "Each study's claims, and our verdicts".to_owned(),
        note: "Undecided means that the trials leave room both for a statement and for its opposite. Each study's report gives the test behind every verdict."
            .to_owned(),
        columns: vec![
            rows.text("study", "Study", |row| &row[0]).grouping(),
            rows.text("claim", "Claim", |row| &row[1]),
            rows.text("source", "Whose claim", |row| &row[2]),
            rows.text("verdict", "Verdict", |row| &row[3]),
            rows.text("evidence", "Found", |row| &row[4]),
        ],
    };
    Ok((table, warnings))
}

/// With `paper = true`: the verdicts when another setting stands for one of the paper's methods.
pub(super) fn readings(analysis: &Analysis) -> Option<Table> {
    let design = Some(analysis.results.design()).filter(|design| design.paper)?;
    let verdict = |claim| analysis.judge(claim).0;
    let first = paper_study(design.settings.iter()).claims;
    let (verdicts, mut rows) = (first.iter().map(verdict).collect_vec(), Rows(Vec::new()));
    for standing in analysis.in_file_order() {
        let settings = [standing.provenance.setting].into_iter();
        let claims = paper_study(settings.chain(&design.settings)).claims;
        let mut changes = izip!(&claims, &first, &verdicts).filter_map(|(claim, old, &was)| {
            let now = (claim != old).then(|| analysis.judge(claim).0)?;
            (now != was).then(|| format!("“{}”: {}", claim.statement, now.word(ON_CLAIMS)))
        });
        if claims != first {
            rows.0.push((standing, changes.join("; ")));
        }
    }
    Some(Table {
        name: "readings",
        title: "The verdicts under other readings of the paper".to_owned(),
        note: "Each row puts one setting in place of the first setting of its method, and tests every claim again.".to_owned(),
        columns: vec![
            rows.text("solver", "Reading", |(it, _)| it.label),
            rows.value("success_rate", "Success", Unit::Share, |(it, _)| it.totals.success_rate()),
            rows.typical(analysis.cost, |(it, _)| it.typical(analysis.cost)).at(Page),
            rows.text("changed", "Verdicts that change", |(_, it)| if it.is_empty() { "none" } else { it }),
        ],
    })
}
