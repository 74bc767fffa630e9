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
    /// The full set, if `is_full`, and otherwise the empty one.
    fn all_if(is_full: bool) -> Self;
    fn last(self) -> usize;
    fn widen(self) -> u128;
    /// Every member below `end` that fits.
    fn below(end: usize) -> Self;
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

    #[inline(always)]
    fn has(self, member: usize) -> bool {
        !(self & Self::only(member)).is_empty()
    }

    /// Whether it has one member at most.
    #[inline(always)]
    fn is_single(self) -> bool {
        self.without_first().is_empty()
    }

    /// Itself if it has one member, and otherwise the empty set.
    #[inline(always)]
    fn if_single(self) -> Self {
        self & Self::all_if(self.is_single())
    }

    /// In rising order.
    #[inline(always)]
    fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let first = (!self.is_empty()).then(|| self.first())?;
            self = self.without_first();
            Some(first)
        })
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
            fn all_if(is_full: bool) -> Self {
                Self::from(is_full).wrapping_neg()
            }

            #[inline(always)]
            fn last(self) -> usize {
                (self | 1).ilog2() as usize
            }

            #[inline(always)]
            fn widen(self) -> u128 {
                self.into()
            }

            #[inline(always)]
            fn below(end: usize) -> Self {
                !Self::MAX.unbounded_shl(end.min(<Self as Word>::BITS) as u32)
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

impl_word!(u16, u64, u128);
