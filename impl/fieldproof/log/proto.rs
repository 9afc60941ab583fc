//! Declares a protobuf message once: its type, the schema that a log embeds, and its fields by name.
//!
//! Protobuf keeps the 64 bits of a double, where JSON has no NaN and no infinity. Fields are
//! `required` rather than implicit, since an implicit `-0.0` counts as unset and comes back as `0.0`.

use prost::Message;
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{
    DescriptorProto, EnumDescriptorProto, EnumValueDescriptorProto, FieldDescriptorProto,
    FileDescriptorProto, FileDescriptorSet,
};

pub(super) struct Schema {
    pub package: &'static str,
    pub name: &'static str,
    pub fields: &'static [Field],
}

pub(super) struct Field {
    pub name: &'static str,
    pub number: i32,
    pub label: Label,
    pub kind: Kind,
}

pub(super) enum Kind {
    Scalar(Type),
    Message(&'static Schema),
    /// Its name, and those of its values from 0.
    Enum(&'static str, &'static [&'static str]),
}

impl Schema {
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.package, self.name)
    }

    /// The `FileDescriptorSet` that MCAP takes as a schema.
    pub fn encoded(&self) -> Vec<u8> {
        let mut file = Vec::new();
        self.add_to(&mut file);
        FileDescriptorSet { file }.encode_to_vec()
    }

    /// Adds a file for this message after those that it needs, and gives its name.
    fn add_to(&self, files: &mut Vec<FileDescriptorProto>) -> String {
        let name = format!("{}/{}.proto", self.package.replace('.', "/"), self.name);
        if files.iter().any(|file| file.name() == name) {
            return name;
        }
        let mut dependency: Vec<String> = (self.fields.iter())
            .filter_map(|field| match field.kind {
                Kind::Message(inner) => Some(inner.add_to(files)),
                _ => None,
            })
            .collect();
        dependency.sort();
        dependency.dedup();
        let message = DescriptorProto {
            name: Some(self.name.into()),
            field: self.fields.iter().map(|field| self.field(field)).collect(),
            enum_type: self.fields.iter().filter_map(|field| field.kind.enumeration()).collect(),
            ..Default::default()
        };
        files.push(FileDescriptorProto {
            name: Some(name.clone()),
            package: Some(self.package.into()),
            dependency,
            message_type: vec![message],
            ..Default::default()
        });
        name
    }

    fn field(&self, field: &Field) -> FieldDescriptorProto {
        let (kind, type_name) = match field.kind {
            Kind::Scalar(kind) => (kind, None),
            Kind::Message(inner) => (Type::Message, Some(format!(".{}", inner.full_name()))),
            Kind::Enum(name, _) => (Type::Enum, Some(format!(".{}.{name}", self.full_name()))),
        };
        FieldDescriptorProto {
            name: Some(field.name.into()),
            number: Some(field.number),
            label: Some(field.label.into()),
            r#type: Some(kind.into()),
            type_name,
            ..Default::default()
        }
    }
}

impl Kind {
    fn enumeration(&self) -> Option<EnumDescriptorProto> {
        let Self::Enum(name, values) = *self else { return None };
        let value = values.iter().zip(0..).map(|(&name, number)| EnumValueDescriptorProto {
            name: Some(name.into()),
            number: Some(number),
            options: None,
        });
        let (name, value) = (Some(name.into()), value.collect());
        Some(EnumDescriptorProto { name, value, ..Default::default() })
    }
}

/// Lists the values in a message with their paths, as in `command.speed`.
///
/// Two doubles print alike exactly when their bits are equal or both are NaN.
pub(super) trait Flatten {
    fn flatten(&self, path: &str, values: &mut Vec<(String, String)>);
}

macro_rules! flatten_scalars {
    ($($scalar:ty => $format:literal),*) => {$(
        impl Flatten for $scalar {
            fn flatten(&self, path: &str, values: &mut Vec<(String, String)>) {
                values.push((path.trim_start_matches('.').into(), format!($format, self)));
            }
        }
    )*};
}

flatten_scalars!(f64 => "{:?}", u64 => "{}", u32 => "{}", i64 => "{}", i32 => "{}", bool => "{}");
flatten_scalars!(String => "{}");

impl<T: Flatten> Flatten for Option<T> {
    fn flatten(&self, path: &str, values: &mut Vec<(String, String)>) {
        self.iter().for_each(|value| value.flatten(path, values));
    }
}

impl<T: Flatten> Flatten for Vec<T> {
    fn flatten(&self, path: &str, values: &mut Vec<(String, String)>) {
        for (index, value) in self.iter().enumerate() {
            value.flatten(&format!("{path}[{index}]"), values);
        }
    }
}

/// Messages of one package, each field as `LABEL KIND name = NUMBER;`. The kind of a message is
/// `message(Type)`, and that of an enumeration `int32(Name: FIRST SECOND)`.
macro_rules! messages {
    (package $package:literal; $(
        $(#[$about:meta])* $name:ident {$(
            $(#[$doc:meta])* $label:ident $kind:ident $(($($inner:tt)*))? $field:ident = $number:tt;
        )*}
    )*) => {$(
        $(#[$about])*
        #[derive(Clone, PartialEq, prost::Message)]
        pub struct $name {$(
            $(#[$doc])*
            #[prost($kind, $label, tag = $number)]
            pub $field: messages!(@type $label $kind $($($inner)*)?),
        )*}

        impl $name {
            pub(super) const SCHEMA: super::proto::Schema = super::proto::Schema {
                package: $package,
                name: stringify!($name),
                fields: &[$(super::proto::Field {
                    name: stringify!($field),
                    number: $number,
                    label: messages!(@label $label),
                    kind: messages!(@kind $kind $($($inner)*)?),
                }),*],
            };
        }

        impl super::proto::Flatten for $name {
            fn flatten(&self, path: &str, values: &mut Vec<(String, String)>) {
                $(self.$field.flatten(&format!("{path}.{}", stringify!($field)), values);)*
            }
        }
    )*};

    (@type required $($kind:tt)*) => { messages!(@type $($kind)*) };
    (@type optional $($kind:tt)*) => { Option<messages!(@type $($kind)*)> };
    (@type repeated $($kind:tt)*) => { Vec<messages!(@type $($kind)*)> };
    (@type message $inner:ident) => { $inner };
    (@type double) => { f64 };
    (@type uint64) => { u64 };
    (@type uint32) => { u32 };
    (@type int64) => { i64 };
    (@type int32 $($values:tt)*) => { i32 };
    (@type bool) => { bool };
    (@type string) => { String };

    (@label required) => { prost_types::field_descriptor_proto::Label::Required };
    (@label optional) => { prost_types::field_descriptor_proto::Label::Optional };
    (@label repeated) => { prost_types::field_descriptor_proto::Label::Repeated };

    (@kind message $inner:ident) => { super::proto::Kind::Message(&$inner::SCHEMA) };
    (@kind int32 $name:ident: $($value:ident)*) => {
        super::proto::Kind::Enum(stringify!($name), &[$(stringify!($value)),*])
    };
    (@kind double) => { messages!(@scalar Double) };
    (@kind uint64) => { messages!(@scalar Uint64) };
    (@kind uint32) => { messages!(@scalar Uint32) };
    (@kind int64) => { messages!(@scalar Int64) };
    (@kind int32) => { messages!(@scalar Int32) };
    (@kind bool) => { messages!(@scalar Bool) };
    (@kind string) => { messages!(@scalar String) };
    (@scalar $kind:ident) => {
        super::proto::Kind::Scalar(prost_types::field_descriptor_proto::Type::$kind)
    };
}

pub(super) use messages;
