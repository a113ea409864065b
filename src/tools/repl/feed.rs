//! Where `read` reads from: a file, or the lines that follow the entry.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::rc::Rc;

use sim_vm::input::Input;

use super::Host;

/// What the session knows of the runtime's input. By default that is a file.
#[derive(Default)]
pub(super) struct Feed {
    /// Grows whenever what is read next may not directly follow what was read last.
    pub run: usize,
    typed: Option<Rc<RefCell<Typed>>>,
}

#[derive(Default)]
struct Typed {
    /// The part of a long paste that the input has not yet taken.
    unread: VecDeque<u8>,
    /// Both since the last entry.
    was_asked: bool,
    has_ended: bool,
}

impl Feed {
    pub fn typed(host: &Rc<dyn Host>) -> (Input<'static>, Self) {
        let typed = Rc::new(RefCell::default());
        let typist = Typist { host: host.clone(), typed: typed.clone() };
        let input = Input::from_reader("input".to_owned(), Box::new(typist), host.is_attended());
        let host = host.clone();
        (
            input.with_prompt(move |question| host.tell(question)),
            Self { run: 0, typed: Some(typed) },
        )
    }

    /// After an entry that held. What is left of a pasted input waits for the next `read`, but an
    /// end of the input ends it for one entry only.
    pub fn go_on(&mut self, input: &mut Input) {
        self.start_afresh_if(input, |typed| typed.has_ended);
    }

    /// After the input was rewound. Typed text that an entry took, or that it failed on, is
    /// forgotten, or the next `read` would meet it again without asking.
    pub fn go_back(&mut self, input: &mut Input, was_touched: bool) {
        self.start_afresh_if(input, |typed| typed.was_asked || was_touched);
    }

    fn start_afresh_if(&mut self, input: &mut Input, test: impl Fn(&Typed) -> bool) {
        let Some(mut typed) = self.typed.as_ref().map(|typed| typed.borrow_mut()) else { return };
        if test(&typed) {
            *typed = Typed::default();
            input.discard_unread();
            self.run += 1;
        }
        typed.was_asked = false;
    }
}

/// Hands over what the host has, and asks for no more than `read` needs.
struct Typist {
    host: Rc<dyn Host>,
    typed: Rc<RefCell<Typed>>,
}

impl Read for Typist {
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
