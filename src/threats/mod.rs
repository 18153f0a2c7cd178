//! Wins by continuous fours (VCF) and by continuous threats (VCT).
