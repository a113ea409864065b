//! Writing a file so that it appears under its name only once all of it is there.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

pub(super) fn file_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // A temporary file is private unless it is opened like any other.
    let open = |path: &Path| std::fs::File::create_new(path);
    tempfile::Builder::new().prefix(".sim-").make_in(folder, open)
}

pub(super) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut file = BufWriter::new(file_beside(path)?);
    write(&mut file)?;
    Ok(file.into_inner()?.persist(path).map(drop)?)
}
