//! Which vector instructions to use, chosen at run time so that one binary suits every processor.

use std::sync::LazyLock;

/// A kind of vector that this processor has. The field is private, so no other kind can be named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Simd(Width);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Width {
    Portable,
    Neon,
    Avx2,
    Avx512,
}

impl Width {
    const ALL: [Self; 4] = [Self::Portable, Self::Neon, Self::Avx2, Self::Avx512];
}

impl Simd {
    /// Narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Width::ALL.into_iter().filter(|&width| Self::has(width)).map(Self)
    }

    /// As `available`, for a test that compares the paths. It says which are left out, past the test's capture.
    #[cfg(test)]
    pub fn compared_by(test: &str) -> Vec<Self> {
        use std::io::Write;
        let (had, lacked): (Vec<Width>, Vec<Width>) =
            Width::ALL.into_iter().partition(|&width| Self::has(width));
        writeln!(
            std::io::stderr(),
            "{test}: compared {had:?}; skipped {lacked:?}, which this processor lacks"
        )
        .unwrap();
        Self::available().collect()
    }

    fn has(width: Width) -> bool {
        // Each x86 width includes the one before it, but none includes NEON.
        if width == Width::Neon { widest() == width } else { width <= widest() }
    }

    /// The widest, unless the environment variable `INAROW_SIMD` names another.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<Simd> = LazyLock::new(|| {
            let wanted = std::env::var("INAROW_SIMD").unwrap_or_default();
            let named = Simd::available().find(|simd| format!("{:?}", simd.0).eq_ignore_ascii_case(&wanted));
            if named.is_none() && !wanted.is_empty() {
                log::warn!(
                    "INAROW_SIMD is {wanted:?}; expected avx512, avx2, neon or portable, as the processor allows"
                );
            }
            let chosen = named.unwrap_or(Simd(widest()));
            log::info!("vector code uses {:?}", chosen.0);
            chosen
        });
        *CHOSEN
    }

    pub fn width(self) -> Width {
        self.0
    }
}

fn widest() -> Width {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
            // The first AVX-512 processors cannot count bits in lanes, nor multiply and add at once (VNNI).
            let has_avx512 = has!("avx512f")
                && has!("avx512dq")
                && has!("avx512vl")
                && has!("avx512vpopcntdq")
                && has!("avx512bw")
                && has!("avx512vbmi")
                && has!("avx512vnni");
            return if has_avx512 { Width::Avx512 } else { Width::Avx2 };
        }
    }
    #[cfg(target_arch = "aarch64")]
    if std::arch::is_aarch64_feature_detected!("neon") {
        return Width::Neon;
    }
    Width::Portable
}
