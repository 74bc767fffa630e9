//! Single figures, tables for print, and the replay page.
