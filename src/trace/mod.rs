//! Records a run step by step, and writes it as a page to replay.
//!
//! The lowering puts [`Hook`]s in the program and describes them in a [`Plan`]. The [`Recorder`]
//! keeps a shadow of each variable and notes how it changes. `viewer/recording.js` describes what
//! the page is given.

mod page;
mod plan;
mod recorder;
mod shadow;
mod transcript;

pub(crate) use self::page::write_page;
pub(crate) use self::plan::{Hook, Plan, Site, SiteKind, Watched};
pub(crate) use self::recorder::{Recorder, Window};
pub(crate) use self::transcript::Transcript;
