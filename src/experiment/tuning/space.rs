//! The parameters of one solver that a tuning varies, and drawing settings of them.

use crate::rng::Rng;
use crate::search::{Domain, Parameter};
use crate::spec::{Axes, Fault, Value};

/// A range is searched by ratios, not differences, once one end is this many times the other.
const WIDE: f64 = 10.0;
/// No tuning is precise enough to earn more digits.
const DIGITS: usize = 4;

/// A value for each dimension, as `--set` would take it.
pub(super) type Point = Vec<String>;

pub(super) struct Dimension {
    pub name: String,
    pub domain: Domain,
    /// Its value before the tuning. It may be `auto`, or lie outside the domain.
    pub start: String,
}

pub(super) struct Space {
    pub dimensions: Vec<Dimension>,
    /// The parameters that the experiment sets to one value, which is kept.
    fixed: Vec<(String, String)>,
}

impl Space {
    /// A parameter's domain is its range under `tune`, or else its list of values. One that the
    /// table does not mention has the domain that the solver declares for it, if any.
    pub fn of(axes: &Axes<'_>) -> Result<Self, Fault> {
        let declared = axes.declared();
        let set = |name: &str| axes.parameters.iter().find(|axis| axis.key == name);
        let mut dimensions = Vec::new();
        for (name, domain) in &axes.ranges {
            let own = declared.iter().find(|parameter| parameter.name == name);
            let mut dimension = Dimension {
                name: name.clone(),
                domain: own.map_or_else(|| domain.clone(), |own| as_declared(domain, own)),
                start: String::new(),
            };
            let start = set(name)
                .map(|axis| axis.values[0].clone())
                .or(own.map(|own| own.default.clone()));
            dimension.start = start.unwrap_or_default();
            // Otherwise the winner could lie outside the range that the user asked for.
            if !dimension.starts_within() {
                dimension.start = dimension.value_at(0.5);
            }
            dimensions.push(dimension);
        }
        let has_range = |name: &str| axes.ranges.iter().any(|(other, _)| other == name);
        let (lists, fixed): (Vec<_>, Vec<_>) = axes
            .parameters
            .iter()
            .filter(|axis| !has_range(axis.key))
            .partition(|axis| axis.is_swept);
        dimensions.extend(lists.into_iter().map(|axis| Dimension {
            name: axis.key.to_owned(),
            domain: Domain::Options(axis.values.clone()),
            start: axis.values[0].clone(),
        }));
        let unset = declared
            .iter()
            .filter(|parameter| set(parameter.name).is_none() && !has_range(parameter.name));
        dimensions.extend(unset.filter_map(|parameter| {
            Some(Dimension {
                name: parameter.name.to_owned(),
                domain: parameter.tuned.clone()?,
                start: parameter.default.clone(),
            })
        }));
        let space = Self {
            dimensions,
            fixed: fixed
                .iter()
                .map(|axis| (axis.key.to_owned(), axis.values[0].clone()))
                .collect(),
        };
        space.check_ranges(axes).map(|()| space)
    }

    /// Refuses a range under `tune` with an end that the solver would not take.
    fn check_ranges(&self, axes: &Axes<'_>) -> Result<(), Fault> {
        for (index, dimension) in self.dimensions.iter().enumerate().take(axes.ranges.len()) {
            let ends = match &dimension.domain {
                Domain::Options(options) => options.clone(),
                _ => [0.0, 1.0].map(|place| dimension.value_at(place)).into(),
            };
            for end in ends {
                let mut point = self.start();
                point[index] = end;
                if let Some(error) = axes.fault_of(&dimension.name, &self.values(&point)) {
                    return Err(Fault::at(dimension.name.as_str(), error).within("tune"));
                }
            }
        }
        Ok(())
    }

    pub fn start(&self) -> Point {
        self.dimensions
            .iter()
            .map(|dimension| dimension.start.clone())
            .collect()
    }

    /// Every parameter that is set at a point.
    pub fn values<'a>(&'a self, point: &'a Point) -> Vec<(&'a str, &'a str)> {
        let names = self.dimensions.iter().map(|dimension| &dimension.name);
        let fixed = self.fixed.iter().map(|(name, value)| (name, value));
        fixed
            .chain(names.zip(point))
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .collect()
    }

    pub fn anywhere(&self, rng: &mut Rng) -> Point {
        self.dimensions
            .iter()
            .map(|dimension| dimension.value_at(rng.unit()))
            .collect()
    }

    /// A point about `spread` of each range away from `parent`.
    pub fn near(&self, parent: &Point, spread: f64, rng: &mut Rng) -> Point {
        let vary = |(dimension, value): (&Dimension, &String)| match dimension.place_of(value) {
            Some(place) => {
                // Three uniform draws make a bell with a standard deviation of a half.
                let bell = rng.unit() + rng.unit() + rng.unit() - 1.5;
                dimension.value_at((place + 2.0 * spread * bell).clamp(0.0, 1.0))
            }
            None if rng.chance(spread) => dimension.value_at(rng.unit()),
            None => value.clone(),
        };
        self.dimensions.iter().zip(parent).map(vary).collect()
    }

    /// The mean of some points, in which their luck partly cancels. What is not a number comes
    /// from the first.
    pub fn middle(&self, points: &[Point]) -> Point {
        let middle = |(index, dimension): (usize, &Dimension)| {
            let places: Vec<_> = points
                .iter()
                .filter_map(|point| dimension.place_of(&point[index]))
                .collect();
            match dimension.place_of(&points[0][index]) {
                Some(_) => dimension.value_at(places.iter().sum::<f64>() / places.len() as f64),
                None => points[0][index].clone(),
            }
        };
        self.dimensions.iter().enumerate().map(middle).collect()
    }
}

/// `[0, 1]` is a range of real numbers if the parameter is one.
fn as_declared(domain: &Domain, parameter: &Parameter) -> Domain {
    match (domain, &parameter.domain) {
        (Domain::Whole(range), Domain::Real(_)) => {
            Domain::Real(*range.start() as f64..=*range.end() as f64)
        }
        _ => domain.clone(),
    }
}

impl Dimension {
    /// The ends of its range, if it is one.
    pub fn ends(&self) -> Option<(f64, f64)> {
        match &self.domain {
            Domain::Real(range) => Some((*range.start(), *range.end())),
            Domain::Whole(range) => Some((*range.start() as f64, *range.end() as f64)),
            _ => None,
        }
    }

    pub fn is_logarithmic(&self) -> bool {
        self.ends()
            .is_some_and(|(low, high)| low > 0.0 && high >= WIDE * low)
    }

    fn scale(&self, value: f64) -> f64 {
        if self.is_logarithmic() {
            libm::log(value)
        } else {
            value
        }
    }

    pub fn starts_within(&self) -> bool {
        match (&self.domain, self.ends(), self.start.parse::<f64>()) {
            (Domain::Options(options), ..) => options.contains(&self.start),
            (_, Some((low, high)), Ok(start)) => (low..=high).contains(&start),
            _ => false,
        }
    }

    /// Where a value lies in the range, from 0 to 1.
    fn place_of(&self, value: &str) -> Option<f64> {
        let (low, high) = self.ends()?;
        let value = value.parse::<f64>().ok()?.clamp(low, high);
        let place = (self.scale(value) - self.scale(low)) / (self.scale(high) - self.scale(low));
        place.is_finite().then_some(place)
    }

    fn value_at(&self, place: f64) -> String {
        let number = |(low, high): (f64, f64)| {
            let scaled = self.scale(low) + place * (self.scale(high) - self.scale(low));
            let exact = if self.is_logarithmic() {
                libm::exp(scaled)
            } else {
                scaled
            };
            let rounded = match self.domain {
                Domain::Whole(_) => exact.round(),
                _ => format!("{exact:.*e}", DIGITS - 1).parse().unwrap_or(exact),
            };
            rounded.clamp(low, high).to_string()
        };
        match &self.domain {
            Domain::Options(options) => {
                options[((place * options.len() as f64) as usize).min(options.len() - 1)].clone()
            }
            _ => self.ends().map_or_else(|| self.start.clone(), number),
        }
    }
}

/// A value as an experiment file would have it, if that reads back as the same text.
pub(super) fn typed(text: &str) -> Value {
    let guesses = [
        text.parse().ok().map(Value::Flag),
        text.parse().ok().map(Value::Whole),
        text.parse()
            .ok()
            .filter(|real: &f64| real.is_finite())
            .map(Value::Real),
    ];
    let is_same = |value: &Value| {
        value.text().is_some_and(|written| written == text)
            || matches!(value, Value::Real(real) if real.to_string() == text)
    };
    guesses
        .into_iter()
        .flatten()
        .find(is_same)
        .unwrap_or_else(|| Value::Text(text.to_owned()))
}
