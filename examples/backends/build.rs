//! Generates the gRPC types with protox, so that there is no `protoc` to install.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    tonic_prost_build::configure()
        .type_attribute(
            ".",
            "#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]",
        )
        .field_attribute("Parcel.cep", r#"#[schemars(pattern("^[0-9]{8}$"))]"#)
        .field_attribute("Parcel.grams", "#[schemars(range(min = 1, max = 30_000))]")
        .compile_fds(protox::compile(["shipping.proto"], ["proto"])?)?;
    Ok(())
}
