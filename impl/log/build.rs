//! Compiles `proto/`. Each message gets a Rust type, and the two traits of `src/proto.rs`.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use protox::prost::Message;
use protox::prost_reflect::prost_types::FileDescriptorSet;
use protox::prost_reflect::{Kind, MessageDescriptor};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    let mut compiler = protox::Compiler::new(["proto"])?;
    compiler.include_imports(true).open_files(["fieldproof/log.proto", "foxglove/views.proto"])?;
    let files = compiler.file_descriptor_set();
    let mut code = String::new();
    for message in compiler.descriptor_pool().all_messages() {
        let (name, schema) = (message.full_name(), schema(&message, files.clone()));
        let path = name.replace('.', "::");
        let schema = format!("Schema {{ name: {name:?}, data: &{schema:?} }}");
        writeln!(code, "impl Described for {path} {{ const SCHEMA: Schema = {schema}; }}")?;
        writeln!(code, "impl Flatten for {path} {{")?;
        writeln!(code, "fn flatten(&self, path: &str, to: &mut Values) {{")?;
        for field in message.fields() {
            writeln!(code, "self.{0}.flatten(&format!(\"{{path}}.{0}\"), to);", field.name())?;
        }
        writeln!(code, "}} }}")?;
    }
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("traits.rs"), code)?;

    // The source info has the comments, which become the docs of the types.
    let commented = protox::compile(["fieldproof/log.proto", "foxglove/views.proto"], ["proto"])?;
    let mut config = prost_build::Config::new();
    Ok(config.compile_well_known_types().include_file("packages.rs").compile_fds(commented)?)
}

/// The encoded descriptors of a message and of those in it, which is what MCAP takes as a schema.
fn schema(message: &MessageDescriptor, mut set: FileDescriptorSet) -> Vec<u8> {
    let (mut needed, mut open) = (BTreeSet::new(), vec![message.clone()]);
    while let Some(message) = open.pop() {
        needed.insert(message.full_name().to_owned());
        let kinds = Vec::from_iter(message.fields().map(|field| field.kind()));
        open.extend(kinds.iter().filter_map(Kind::as_message).cloned());
    }
    set.file.retain_mut(|file| {
        let package = file.package().to_owned();
        file.message_type.retain(|it| needed.contains(&format!("{package}.{}", it.name())));
        !file.message_type.is_empty()
    });
    set.encode_to_vec()
}
