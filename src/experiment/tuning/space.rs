//! The parameters of one solver that a tuning varies, and drawing settings of them.

use itertools::Itertools;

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
}

impl Space {
    /// A parameter's domain is its range under `tune`, or else its list of values. One that the
    /// table does not mention has the domain that the solver declares for it, if any.
    pub fn of(axes: &Axes<'_>) -> Result<Self, Fault> {
        let (declared, mut dimensions) = (axes.declared(), Vec::new());
        for (name, domain) in &axes.ranges {
            let own = declared.iter().find(|parameter| parameter.name == name);
            let domain = own.map_or(domain.clone(), |own| as_declared(domain, own));
            let start = axes.axis(name).map(|axis| &*axis.values[0]);
            let start = start.or(own.map(|own| &*own.default)).unwrap_or_default();
            let mut dimension = Dimension::new(name, domain, start);
            // Otherwise the winner could lie outside the range that the user asked for.
            if !dimension.starts_within() {
                dimension.start = dimension.value_at(0.5);
            }
            dimensions.push(dimension);
        }
        let lists = axes.parameters.iter().filter(|axis| axis.is_swept);
        let lists = lists.map(|axis| {
            Dimension::new(
                axis.key,
                Domain::Options(axis.values.clone()),
                &axis.values[0],
            )
        });
        let unset = declared.iter().filter(|own| axes.axis(own.name).is_none());
        let unset = unset
            .filter_map(|own| Some(Dimension::new(own.name, own.tuned.clone()?, &own.default)));
        let all = dimensions.into_iter().chain(lists).chain(unset);
        let dimensions = all.unique_by(|dimension| dimension.name.clone()).collect();
        let space = Self { dimensions };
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
                if let Err(error) = axes.configure(&self.values(&point))
                    && error.key == dimension.name
                {
                    return Err(Fault::at(dimension.name.as_str(), error).within("tune"));
                }
            }
        }
        Ok(())
    }

    pub fn start(&self) -> Point {
        self.dimensions.iter().map(|it| it.start.clone()).collect()
    }

    /// The name and value of each dimension at a point.
    pub fn values<'a>(&'a self, point: &'a Point) -> Vec<(&'a str, &'a str)> {
        let names = self.dimensions.iter().map(|dimension| &*dimension.name);
        names.zip(point.iter().map(String::as_str)).collect()
    }

    pub fn anywhere(&self, rng: &mut Rng) -> Point {
        let draw = |dimension: &Dimension| dimension.value_at(rng.unit());
        self.dimensions.iter().map(draw).collect()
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
            let place = |point: &Point| dimension.place_of(&point[index]);
            let places = points.iter().filter_map(place).collect_vec();
            match place(&points[0]) {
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
    fn new(name: &str, domain: Domain, start: &str) -> Self {
        Self {
            name: name.to_owned(),
            domain,
            start: start.to_owned(),
        }
    }

    /// One of its values as an experiment file would have it.
    pub fn typed(&self, text: &str) -> Value {
        match (Value::from_text(text), self.ends(), text.parse()) {
            (Value::Text(_), Some(_), Ok(real)) => Value::Real(real),
            (value, ..) => value,
        }
    }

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
        match self.is_logarithmic() {
            true => libm::log(value),
            false => value,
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
        if let Domain::Options(options) = &self.domain {
            let index = (place * options.len() as f64) as usize;
            return options[index.min(options.len() - 1)].clone();
        }
        let Some((low, high)) = self.ends() else {
            return self.start.clone();
        };
        let mut exact = self.scale(low) + place * (self.scale(high) - self.scale(low));
        if self.is_logarithmic() {
            exact = libm::exp(exact);
        }
        let rounded = match self.domain {
            Domain::Whole(_) => exact.round(),
            _ => format!("{exact:.*e}", DIGITS - 1).parse().unwrap_or(exact),
        };
        rounded.clamp(low, high).to_string()
    }
}
