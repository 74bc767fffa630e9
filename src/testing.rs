//! What the tests of several modules share.

use fearless_simd::Level;

/// Each set of vector instructions that this machine can run.
pub fn levels() -> impl Iterator<Item = Level> {
    let best = Level::new();
    let levels = [
        Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        best.as_sse4_2().map(Level::Sse4_2),
        #[cfg(target_arch = "x86_64")]
        best.as_avx2().map(Level::Avx2),
        Some(best),
    ];
    levels.into_iter().flatten()
}
