//! How the values of each type lie in slots.

use sim_ir::Field;
use sim_ir::layout::{Form, LayoutId, SlotType};

use super::Lowerer;
use crate::check::types::{Container, Kind, Type};

impl Lowerer<'_> {
    pub(super) fn kind(&self, ty: Type) -> Kind {
        self.program.types.kind(ty)
    }

    pub(super) fn is(&self, ty: Type, container: Container) -> bool {
        self.program.types.container(ty) == Some(container)
    }

    pub(super) fn item_type(&self, collection: Type) -> Type {
        self.program.types.item(collection).unwrap_or(Type::ERROR)
    }

    pub(super) fn layout(&mut self, ty: Type) -> LayoutId {
        if let Some(&known) = self.layouts.get(&ty) {
            return known;
        }
        let form = match self.kind(ty) {
            Kind::Int => Form::Int,
            Kind::Bool => Form::Bool,
            Kind::Char => Form::Char,
            Kind::Str => Form::Str,
            Kind::Pos => Form::Pos,
            Kind::Dir => Form::Dir,
            Kind::Of(container, item) => {
                let item = self.layout(item);
                match container {
                    Container::List => Form::List(item),
                    Container::Ring => Form::Ring(item),
                    Container::Grid => Form::Grid(item),
                    Container::Die => Form::Die(item),
                    Container::Set => Form::Set(item),
                    Container::Heap => Form::Heap(item),
                }
            }
            Kind::Dict(key, value) => {
                let key = self.layout(key);
                let value = self.layout(value);
                Form::Dict {
                    key,
                    value,
                    entry: self.storage.layouts.add(Form::Tuple(vec![key, value])),
                }
            }
            Kind::Tuple(parts) => {
                Form::Tuple(parts.iter().map(|&part| self.layout(part)).collect())
            }
            Kind::Struct(id) => {
                let definition = &self.program.types.structs[id];
                let (names, fields) = definition
                    .fields
                    .iter()
                    .map(|(name, ty)| (name.clone(), self.layout(*ty)))
                    .unzip();
                Form::Struct { name: definition.name.clone(), names, fields }
            }
            Kind::Nothing | Kind::Never | Kind::Error | Kind::Lambda(_) | Kind::Unknown => {
                Form::Tuple(Vec::new())
            }
        };
        let layout = self.storage.layouts.add(form);
        self.layouts.insert(ty, layout);
        layout
    }

    pub(super) fn slots(&mut self, ty: Type) -> usize {
        let layout = self.layout(ty);
        self.storage.layouts[layout].slots
    }

    /// The layout of what a collection stores: for a dict, of its entries.
    pub(super) fn item_layout(&mut self, collection: Type) -> LayoutId {
        let layout = self.layout(collection);
        self.storage.layouts.item(layout)
    }

    /// The first slot of a collection's items.
    pub(super) fn item_field(&mut self, collection: Type) -> Field {
        let item = self.item_layout(collection);
        Field::first(item, self.storage.layouts[item].slots)
    }

    /// The slots of a part of a pos, tuple, struct or die, and its type.
    pub(super) fn part(&mut self, whole: Type, index: usize) -> (std::ops::Range<usize>, Type) {
        let parts = self.program.types.parts(whole).unwrap_or_default();
        let start = parts[..index].iter().map(|&part| self.slots(part)).sum();
        (start..start + self.slots(parts[index]), parts[index])
    }

    pub(super) fn slot_types(&mut self, ty: Type) -> Vec<SlotType> {
        let layout = self.layout(ty);
        self.storage.layouts.slot_types(layout)
    }
}
