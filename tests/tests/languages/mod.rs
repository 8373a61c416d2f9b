//! Catalogs in Portuguese, through each way by which a sentence reaches a model.

mod calls;
mod catalogs;
mod commands;
mod headings;
mod loops;

use std::net::IpAddr;

use tool_runtime::{Catalog, Content, Language, Patch, ToolError, catalog, tool};

/// Consulta um pedido.
#[tool(read_only, max_output = 8)]
fn consultar(
    /// O pedido.
    pedido: String,
) -> String {
    pedido
}

/// Estorna um pedido.
#[tool(
    requires(consultar(pedido), within = "1h"),
    limit(sum(centavos) = 500),
    timeout = "2s"
)]
async fn estornar(
    /// O pedido.
    pedido: String,
    /// O valor.
    #[arg(range(min = 1))]
    centavos: u32,
) {
    _ = (pedido, centavos);
}

/// Altera o cadastro.
#[tool(approval)]
fn alterar(
    /// O apelido.
    apelido: Patch<String>,
    /// O roteador.
    roteador: Option<IpAddr>,
) {
    _ = (apelido, roteador);
}

/// Toca o aviso.
#[tool]
fn tocar() -> Content {
    Content::audio("audio/wav", [1, 2])
}

/// Falha.
#[tool]
fn falhar() -> Result<(), ToolError> {
    Err(ToolError::internal("o disco encheu"))
}

fn in_english() -> Catalog {
    catalog![caixa: [consultar, estornar], gerente: [alterar, tocar, falhar]].unwrap()
}

fn in_portuguese() -> Catalog {
    in_english().with_language(Language::Portuguese)
}
