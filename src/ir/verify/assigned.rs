//! The registers that are assigned on every path to the current instruction.
//!
//! A bit set for each label would take quadratic time. Instead the sets share a tree: each node
//! adds one register to the set of its parent, so a set is saved as one number.

use crate::Reg;

/// A node of the tree.
pub(super) type State = u32;

#[derive(Clone, Copy)]
struct Node {
    reg: Reg,
    parent: State,
    depth: u32,
}

pub(super) struct Assigned {
    nodes: Vec<Node>,
    /// From the root, which is the empty set, to the current set.
    path: Vec<State>,
    is_member: Vec<bool>,
}

impl Assigned {
    pub fn new(registers: usize) -> Self {
        let root = Node { reg: Reg::MAX, parent: 0, depth: 0 };
        Self { nodes: vec![root], path: vec![0], is_member: vec![false; registers] }
    }

    pub fn contains(&self, reg: Reg) -> bool {
        self.is_member[reg as usize]
    }

    pub fn add(&mut self, reg: Reg) {
        if !std::mem::replace(&mut self.is_member[reg as usize], true) {
            let node = self.child(self.current(), reg);
            self.path.push(node);
        }
    }

    /// The intersection of the current set with another, if there is one.
    pub fn common_with(&mut self, other: Option<State>) -> State {
        let Some(other) = other else { return self.current() };
        let (mut common, branch) = self.branch_to(other);
        for node in branch {
            let reg = self.nodes[node as usize].reg;
            if self.contains(reg) {
                common = self.child(common, reg);
            }
        }
        common
    }

    pub fn switch_to(&mut self, state: State) {
        let (fork, branch) = self.branch_to(state);
        for node in self.path.drain(self.nodes[fork as usize].depth as usize + 1..) {
            self.is_member[self.nodes[node as usize].reg as usize] = false;
        }
        for node in branch {
            self.is_member[self.nodes[node as usize].reg as usize] = true;
            self.path.push(node);
        }
    }

    fn current(&self) -> State {
        self.path[self.path.len() - 1]
    }

    fn child(&mut self, parent: State, reg: Reg) -> State {
        self.nodes.push(Node { reg, parent, depth: self.nodes[parent as usize].depth + 1 });
        self.nodes.len() as State - 1
    }

    /// Where the way to a node leaves the current path, and the nodes from there on.
    fn branch_to(&self, mut state: State) -> (State, Vec<State>) {
        let mut branch = Vec::new();
        while self.path.get(self.nodes[state as usize].depth as usize) != Some(&state) {
            branch.push(state);
            state = self.nodes[state as usize].parent;
        }
        branch.reverse();
        (state, branch)
    }
}
