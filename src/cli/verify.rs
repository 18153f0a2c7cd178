//! `inarow verify`

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

use inarow_core::proof::Proof;

const MOST_GIGABYTES: u64 = 4;

/// Check a JSON proof against every legal reply, by the plain rules alone
#[derive(clap::Args)]
#[command(after_help = "Example:\n  inarow prove - --game tictactoe | inarow verify -")]
pub struct VerifyArgs {
    /// A proof from `inarow prove`; `-` is standard input
    file: PathBuf,
}

pub fn run(VerifyArgs { file }: VerifyArgs) -> Result<ExitCode> {
    const MOST_BYTES: u64 = MOST_GIGABYTES << 30;
    let (name, source, length): (_, Box<dyn Read>, _) = if file.as_os_str() == "-" {
        ("standard input".into(), Box::new(io::stdin()), 0)
    } else {
        let opened = File::open(&file).with_context(|| format!("cannot open '{}'", file.display()))?;
        let length = opened.metadata().map_or(0, |metadata| metadata.len());
        (file.display().to_string(), Box::new(opened), length)
    };
    let mut bytes = Vec::new();
    if length <= MOST_BYTES {
        let mut text = DecodeReaderBytesBuilder::new().build(source).take(MOST_BYTES + 1);
        text.read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    }
    let verdict = if length.max(bytes.len() as u64) > MOST_BYTES {
        Err(format!("it is larger than the limit of {MOST_GIGABYTES} GB"))
    } else {
        Proof::from_json(&String::from_utf8_lossy(&bytes)).map_err(|error| error.to_string())
    };
    match verdict {
        Ok(proof) => {
            writeln!(io::stdout(), "verified: {}\nFEN: {}", proof.summary(), proof.position().fen())?;
            Ok(ExitCode::SUCCESS)
        }
        Err(error) => {
            // With standard error closed, the status still says it.
            let _ = writeln!(io::stderr(), "error: {name}: {error}");
            Ok(ExitCode::FAILURE)
        }
    }
}
