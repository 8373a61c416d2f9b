//! Generates the gRPC types with protox, so that there is no `protoc` to install.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let descriptors = protox::compile(["shipping.proto"], ["proto"])?;
    // A tool's arguments and results need serde and a schema, and a `.proto` cannot state limits.
    tonic_prost_build::configure()
        .type_attribute(
            ".",
            "#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]",
        )
        .field_attribute("Parcel.cep", r#"#[schemars(pattern("^[0-9]{8}$"))]"#)
        .field_attribute("Parcel.grams", "#[schemars(range(min = 1, max = 30_000))]")
        .compile_fds(descriptors)?;
    Ok(())
}
