//! A serde adapter that leaves out the fields that aren't needed, without visiting them.

use serde::ser::{self, Error as _, Serialize, Serializer};

use crate::compiler::{Demand, Needs};
use crate::document::json::Scanner;

/// Serialises as the needed part of `value`.
pub(super) struct NeededPart<'a, T: ?Sized> {
    pub(super) value: &'a T,
    pub(super) demand: &'a Demand,
    pub(super) needs: &'a Needs,
}

impl<T: Serialize + ?Sized> Serialize for NeededPart<'_, T> {
    fn serialize<S: Serializer>(&self, inner: S) -> Result<S::Ok, S::Error> {
        if self.demand.is_whole(self.needs) {
            return self.value.serialize(inner);
        }
        self.value.serialize(Filter {
            inner,
            demand: self.demand,
            needs: self.needs.clone(),
            pending: None,
        })
    }
}

/// Wraps a serializer, or one of its compound states.
struct Filter<'a, S> {
    inner: S,
    demand: &'a Demand,
    /// Of the value; in a sequence, of its elements.
    needs: Needs,
    /// What is needed of the map value whose key was just written.
    pending: Option<Needs>,
}

impl<'a, S> Filter<'a, S> {
    fn wrap<C, E>(
        self,
        needs: Needs,
        open: impl FnOnce(S) -> Result<C, E>,
    ) -> Result<Filter<'a, C>, E> {
        Ok(Filter {
            inner: open(self.inner)?,
            demand: self.demand,
            needs,
            pending: None,
        })
    }
}

macro_rules! pass_on {
    ($($method:ident($($argument:ident: $kind:ty),*);)*) => {
        $(fn $method(self, $($argument: $kind),*) -> Result<S::Ok, S::Error> {
            self.inner.$method($($argument),*)
        })*
    };
}

type Name = &'static str;

impl<'a, S: Serializer> Serializer for Filter<'a, S> {
    type Ok = S::Ok;
    type Error = S::Error;
    type SerializeSeq = Filter<'a, S::SerializeSeq>;
    type SerializeMap = Filter<'a, S::SerializeMap>;
    type SerializeStruct = Filter<'a, S::SerializeStruct>;
    // Kubernetes types don't use these forms, which are written whole.
    type SerializeTuple = S::SerializeTuple;
    type SerializeTupleStruct = S::SerializeTupleStruct;
    type SerializeTupleVariant = S::SerializeTupleVariant;
    type SerializeStructVariant = S::SerializeStructVariant;

    pass_on! {
        serialize_bool(value: bool); serialize_char(value: char); serialize_str(value: &str);
        serialize_i8(value: i8); serialize_i16(value: i16); serialize_i32(value: i32);
        serialize_i64(value: i64); serialize_i128(value: i128); serialize_u8(value: u8);
        serialize_u16(value: u16); serialize_u32(value: u32); serialize_u64(value: u64);
        serialize_u128(value: u128); serialize_f32(value: f32); serialize_f64(value: f64);
        serialize_bytes(value: &[u8]); serialize_none(); serialize_unit();
        serialize_unit_struct(name: Name); serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error>
    where
        T: Serialize + ?Sized,
    {
        self.inner
            .serialize_newtype_variant(name, index, variant, value)
    }

    fn serialize_seq(self, len: Option<usize>) -> Result<Self::SerializeSeq, S::Error> {
        let needs = self.demand.of_elements(&self.needs);
        self.wrap(needs, |inner| inner.serialize_seq(len))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self::SerializeMap, S::Error> {
        let needs = self.needs.clone();
        self.wrap(needs, |inner| inner.serialize_map(None))
    }

    fn serialize_struct(self, name: Name, len: usize) -> Result<Self::SerializeStruct, S::Error> {
        // serde_json passes raw values and exact numbers as structs, whose one field must stay.
        let is_wrapper = name.starts_with("$serde_json::");
        let needs = self.needs.clone();
        let mut filter = self.wrap(needs, |inner| inner.serialize_struct(name, len))?;
        if is_wrapper {
            filter.pending = Some(Needs::default());
        }
        Ok(filter)
    }

    fn serialize_tuple(self, len: usize) -> Result<S::SerializeTuple, S::Error> {
        self.inner.serialize_tuple(len)
    }

    fn serialize_tuple_struct(
        self,
        name: Name,
        len: usize,
    ) -> Result<S::SerializeTupleStruct, S::Error> {
        self.inner.serialize_tuple_struct(name, len)
    }

    fn serialize_tuple_variant(
        self,
        name: Name,
        index: u32,
        variant: Name,
        len: usize,
    ) -> Result<S::SerializeTupleVariant, S::Error> {
        self.inner
            .serialize_tuple_variant(name, index, variant, len)
    }

    fn serialize_struct_variant(
        self,
        name: Name,
        index: u32,
        variant: Name,
        len: usize,
    ) -> Result<S::SerializeStructVariant, S::Error> {
        self.inner
            .serialize_struct_variant(name, index, variant, len)
    }
}

impl<S: ser::SerializeSeq> ser::SerializeSeq for Filter<'_, S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), S::Error> {
        self.inner.serialize_element(&NeededPart {
            value,
            demand: self.demand,
            needs: &self.needs,
        })
    }

    fn end(self) -> Result<S::Ok, S::Error> {
        self.inner.end()
    }
}

impl<S: ser::SerializeStruct> ser::SerializeStruct for Filter<'_, S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: Name,
        value: &T,
    ) -> Result<(), S::Error> {
        match self
            .pending
            .take()
            .or_else(|| self.demand.of_member(&self.needs, name.as_bytes()))
        {
            Some(needs) => self.inner.serialize_field(
                name,
                &NeededPart {
                    value,
                    demand: self.demand,
                    needs: &needs,
                },
            ),
            None => Ok(()),
        }
    }

    fn end(self) -> Result<S::Ok, S::Error> {
        self.inner.end()
    }
}

impl<S: ser::SerializeMap> ser::SerializeMap for Filter<'_, S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), S::Error> {
        // A key may be a number or an enum, so it is read back from its JSON.
        let mut json = smallvec::SmallVec::<[u8; 128]>::new();
        serde_json::to_writer(&mut json, key).map_err(S::Error::custom)?;
        let name = if json.starts_with(b"\"") {
            Scanner::new().string(&json, 0)
        } else {
            json[..].into()
        };
        self.pending = self.demand.of_member(&self.needs, &name);
        if self.pending.is_some() {
            self.inner.serialize_key(key)
        } else {
            Ok(())
        }
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), S::Error> {
        match self.pending.take() {
            Some(needs) => self.inner.serialize_value(&NeededPart {
                value,
                demand: self.demand,
                needs: &needs,
            }),
            None => Ok(()),
        }
    }

    fn end(self) -> Result<S::Ok, S::Error> {
        self.inner.end()
    }
}
