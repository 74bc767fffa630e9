//! What the benchmarks share.

/// Runs the measurements in turn for several rounds, so that all meet the same machine, and
/// gives the median of each.
pub fn side_by_side<const N: usize>(
    rounds: usize,
    mut measurements: [&mut dyn FnMut() -> f64; N],
) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..rounds)
        .map(|_| measurements.each_mut().map(|measure| measure()))
        .collect();
    std::array::from_fn(|index| {
        let mut values: Vec<_> = rounds.iter().map(|round| round[index]).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    })
}

/// The seconds that some work takes.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = std::time::Instant::now();
    std::hint::black_box(work());
    started.elapsed().as_secs_f64()
}
