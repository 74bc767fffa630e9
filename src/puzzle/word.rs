//! Small sets as the bits of one word.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXorAssign, Not};

/// A set of digits or of slots. Where they fit, `u64` is quicker than `u128`.
pub(crate) trait Word:
    Copy
    + Eq
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
    const EMPTY: Self;
    const BITS: usize;

    /// The members of a wider set that fit.
    fn narrow(set: u128) -> Self;
    /// The set of just `member`, if `is_in`, and otherwise the empty one.
    fn only_if(member: usize, is_in: bool) -> Self;
    fn len(self) -> usize;
    fn first(self) -> usize;
    /// The first member from `start` onwards, going round.
    fn first_from(self, start: usize) -> usize;
    fn without_first(self) -> Self;

    #[inline(always)]
    fn only(member: usize) -> Self {
        Self::only_if(member, true)
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

macro_rules! impl_word {
    ($($word:ty),*) => {$(
        impl Word for $word {
            const EMPTY: Self = 0;
            const BITS: usize = <$word>::BITS as usize;

            fn narrow(set: u128) -> Self {
                set as Self
            }

            #[inline(always)]
            fn only_if(member: usize, is_in: bool) -> Self {
                Self::from(is_in) << member
            }

            #[inline(always)]
            fn len(self) -> usize {
                self.count_ones() as usize
            }

            #[inline(always)]
            fn first(self) -> usize {
                self.trailing_zeros() as usize
            }

            #[inline(always)]
            fn first_from(self, start: usize) -> usize {
                (self.rotate_right(start as u32).first() + start) % <Self as Word>::BITS
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    )*};
}

impl_word!(u64, u128);
