//! The candidates of a 9×9 grid, laid out so that one vector holds a cell of every box.

/// The digits 1 to 9 as bits 0 to 8.
pub(super) const ALL_DIGITS: u16 = 0x1ff;

/// The digits that each cell may still hold, as `self.0[place][lane]`.
///
/// The place is the cell's position in its box, in reading order. The lane is its box,
/// `4 * band + stack`, so that a band is one 64-bit word. The seven spare lanes stay zero.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Board(pub [[u16; 16]; 9]);

const fn place_and_lane(row: usize, column: usize) -> (usize, usize) {
    (row % 3 * 3 + column % 3, row / 3 * 4 + column / 3)
}

impl Board {
    /// The board of 81 cells, each a digit or 0 for a blank.
    #[inline]
    pub fn new(cells: &[u8]) -> Self {
        // A row for every byte spares a bounds check for each cell.
        const CANDIDATES: [u16; 256] = {
            let mut table = [ALL_DIGITS; 256];
            let mut digit = 1;
            while digit <= 9 {
                table[digit] = 1 << (digit - 1);
                digit += 1;
            }
            table
        };
        let mut board = Self([[0; 16]; 9]);
        for (row, digits) in cells[..81].chunks_exact(9).enumerate() {
            for (column, &digit) in digits.iter().enumerate() {
                let (place, lane) = place_and_lane(row, column);
                board.0[place][lane] = CANDIDATES[usize::from(digit)];
            }
        }
        board
    }

    /// The cells in reading order, with 0 for those that are not down to one digit.
    pub fn digits(&self) -> [u8; 81] {
        const DIGITS: [u8; 512] = {
            let mut table = [0; 512];
            let mut digit = 1;
            while digit <= 9 {
                table[1 << (digit - 1)] = digit;
                digit += 1;
            }
            table
        };
        let mut cells = [0; 81];
        for (row, digits) in cells.chunks_exact_mut(9).enumerate() {
            for (column, digit) in digits.iter_mut().enumerate() {
                let (place, lane) = place_and_lane(row, column);
                *digit = DIGITS[usize::from(self.0[place][lane] & ALL_DIGITS)];
            }
        }
        cells
    }

    pub fn set(&mut self, cell: usize, digit: u8) {
        let (place, lane) = place_and_lane(cell / 9, cell % 9);
        self.0[place][lane] = 1 << (digit - 1);
    }
}
