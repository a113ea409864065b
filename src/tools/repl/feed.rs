//! Where `read` reads from: a file, or the lines that follow the entry.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::rc::Rc;

use sim_vm::input::Input;

use super::Host;

/// The state of the session's input. The default stands for a file.
#[derive(Default)]
pub(super) struct Feed {
    /// Numbers the unbroken stretches of input. It goes up when text is dropped or the file changes.
    pub run: usize,
    typed: Option<Rc<RefCell<TypedInput>>>,
}

#[derive(Default)]
struct TypedInput {
    /// The part of a long paste that the input has not yet taken.
    unread: VecDeque<u8>,
    /// Whether the current entry has asked the host for input.
    was_asked: bool,
    /// Whether the host has reported the end of the input, as on Ctrl-D.
    has_ended: bool,
}

impl Feed {
    pub fn typed(host: &Rc<dyn Host>) -> (Input<'static>, Self) {
        let typed = Rc::new(RefCell::default());
        let reader = HostReader { host: host.clone(), typed: typed.clone() };
        let input = Input::from_reader("input".to_owned(), Box::new(reader), host.is_attended());
        let host = host.clone();
        (
            input.with_prompt(move |question| host.tell(question)),
            Self { run: 0, typed: Some(typed) },
        )
    }

    /// Called after an entry succeeds. The rest of a pasted input waits for the next `read`, and
    /// Ctrl-D ends the input for one entry only.
    pub fn go_on(&mut self, input: &mut Input) {
        self.reset_if(input, |typed| typed.has_ended);
    }

    /// Called after the input is rewound. Typed text that an entry read or failed on is dropped,
    /// or the next `read` would get it again without asking.
    pub fn go_back(&mut self, input: &mut Input, was_touched: bool) {
        self.reset_if(input, |typed| typed.was_asked || was_touched);
    }

    fn reset_if(&mut self, input: &mut Input, test: impl Fn(&TypedInput) -> bool) {
        let Some(mut typed) = self.typed.as_ref().map(|typed| typed.borrow_mut()) else { return };
        if test(&typed) {
            *typed = TypedInput::default();
            input.discard_unread();
            self.run += 1;
        }
        typed.was_asked = false;
    }
}

/// Reads typed input, and asks the host for more only when `read` needs it.
struct HostReader {
    host: Rc<dyn Host>,
    typed: Rc<RefCell<TypedInput>>,
}

impl Read for HostReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut typed = self.typed.borrow_mut();
        if typed.unread.is_empty() {
            typed.was_asked = true;
            typed.unread = self.host.more_input()?.into_bytes().into();
            typed.has_ended = typed.unread.is_empty();
        }
        typed.unread.read(buffer)
    }
}
