//! Writing a file so that it appears under its name only once all of it is there.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use sim_source::diagnostic::Diagnostic;
use tempfile::NamedTempFile;

use super::program::reason;

pub(super) fn file_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // A temporary file is private unless it is opened like any other.
    let open = |path: &Path| std::fs::File::create_new(path);
    tempfile::Builder::new().prefix(".sim-").make_in(folder, open)
}

/// Whether writing to the path would replace one of these files, under whatever name.
pub(super) fn is_among<'a>(path: &Path, in_use: impl IntoIterator<Item = &'a Path>) -> bool {
    let Some(existing) = path.canonicalize().ok().filter(|it| it.is_file()) else { return false };
    in_use.into_iter().any(|other| other.canonicalize().is_ok_and(|it| it == existing))
}

pub(super) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error("io::write", format!("cannot write {}: {}", path.display(), reason(error)))
}

pub(super) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut file = BufWriter::new(file_beside(path)?);
    write(&mut file)?;
    Ok(file.into_inner()?.persist(path).map(drop)?)
}
