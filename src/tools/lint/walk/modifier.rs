//! What each modifier gives.

use super::inferred::{Derivation, Inferred};
use super::walker::Walker;
use crate::syntax::modifiers::Modifier;
use crate::syntax::types::Types;

impl<'a> Walker<'a> {
    pub(super) fn modifier(
        &mut self,
        mut value: Inferred<'a>,
        modifier: &Modifier,
    ) -> Inferred<'a> {
        let is_array = value.types == Types::ARRAY;
        match modifier {
            Modifier::This | Modifier::Ugly | Modifier::Pretty(_) => value,
            // A translation tries a field as each type in turn, and marks those tests with this.
            Modifier::Valid => Inferred::unknown(),
            Modifier::Reverse => {
                if value.derivation == Derivation::Read {
                    value.derivation = Derivation::Reversed;
                }
                value
            }
            Modifier::Values => Inferred::list(self.item(&value), Derivation::Computed),
            Modifier::Keys => Inferred::list(Inferred::of(Types::STRING), Derivation::Computed),
            Modifier::ToStr => Inferred::derived(Types::STRING, Derivation::Serialized),
            Modifier::Join { .. } if is_array => Inferred::of(Types::OBJECT),
            Modifier::Flatten { deep } if is_array => self.flatten(&value, *deep),
            Modifier::Join { .. }
            | Modifier::Flatten { .. }
            | Modifier::FromStr
            | Modifier::Group
            | Modifier::Dig
            | Modifier::Custom { .. } => Inferred::unknown(),
        }
    }

    fn flatten(&mut self, list: &Inferred<'a>, is_deep: bool) -> Inferred<'a> {
        let mut element = self.element(list);
        while element.types == Types::ARRAY {
            element = self.element(&element);
            if !is_deep {
                break;
            }
        }
        // An element that only may be an array may be replaced by anything.
        if element.types != Types::ARRAY && element.types.fits(Types::ARRAY) {
            let group = element.group;
            element = Inferred::unknown();
            element.group = group;
        }
        let mut flat = Inferred::list(element, Derivation::Computed);
        flat.empty_levels = if is_deep {
            0
        } else {
            list.empty_levels.saturating_sub(1)
        };
        flat.is_never_empty = list.is_never_empty;
        flat
    }
}
