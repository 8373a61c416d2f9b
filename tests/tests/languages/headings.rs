//! Portuguese headings in doc comments.

use tool_runtime::tooling::Lint;
use tool_runtime::{Catalog, Language, ToolError, catalog, tool};
use tool_tests::schema;

fn description(catalog: &Catalog) -> &str {
    catalog.tools().next().unwrap().description()
}

#[test]
fn parameters_are_documented_and_examples_are_hidden() {
    /// Soma dois números.
    ///
    /// # PARÂMETROS
    /// - `a`: O primeiro.
    ///
    /// # Exemplos
    /// Só para quem programa.
    ///
    /// # Quando usar
    /// Sempre.
    #[tool]
    fn somar(
        a: u8,
        /// O segundo.
        b: u8,
    ) -> u16 {
        u16::from(a) + u16::from(b)
    }
    let catalog = catalog![somar].unwrap();
    assert_eq!(
        description(&catalog),
        "Soma dois números.\n\nQuando usar: Sempre."
    );
    assert_eq!(
        schema(&catalog)["properties"]["a"]["description"],
        "O primeiro."
    );
}

#[test]
fn a_list_beside_documented_parameters_stays_prose() {
    /// Dobra um número.
    ///
    /// # Argumentos
    /// - `n`: O número, de novo.
    /// - Observação: isto não é um parâmetro.
    #[tool]
    fn dobrar(
        /// O número.
        n: u8,
    ) -> u16 {
        2 * u16::from(n)
    }
    let catalog = catalog![dobrar].unwrap();
    assert!(description(&catalog).contains("Argumentos:\n- `n`: O número, de novo."));
    assert_eq!(
        schema(&catalog)["properties"]["n"]["description"],
        "O número."
    );
}

#[test]
fn the_error_codes_join_the_authors_own_section() {
    #[derive(Debug, thiserror::Error, ToolError)]
    enum Erro {
        /// A loja fechou.
        #[error("Volte amanhã.")]
        Fechada,
    }
    /// Abre a porta.
    ///
    /// # Errors
    /// Só à noite.
    #[tool]
    fn abrir() -> Result<(), Erro> {
        Err(Erro::Fechada)
    }
    let catalog = catalog![abrir].unwrap().with_language(Language::Portuguese);
    assert_eq!(
        description(&catalog),
        "Abre a porta.\n\nErros: Só à noite.\n- fechada: A loja fechou."
    );
}

#[test]
fn lint_reads_the_guidance_and_not_the_generated_rules() {
    /// Apaga a conta do cliente para sempre.
    #[tool(destructive, limit(successes = 1), not_after(bloquear))]
    fn apagar() {}

    /// Bloqueia o cartão do titular até segunda ordem.
    ///
    /// # Quando usar
    /// O cartão foi roubado.
    #[tool(destructive, approval)]
    fn bloquear() {}

    let rules = |catalog: &Catalog| -> Vec<String> {
        let findings = Lint::new().run(catalog);
        let named = findings
            .iter()
            .map(|finding| format!("{} {}", finding.rule, finding.tool));
        named.collect()
    };
    let catalog = catalog![apagar, bloquear].unwrap();
    assert_eq!(rules(&catalog), [r#"missing-when apagar"#]);
    assert_eq!(
        rules(&catalog.with_language(Language::Portuguese)),
        rules(&catalog)
    );
}

#[test]
fn lint_reads_on_past_an_authors_own_rules_in_an_english_catalog() {
    /// Bloqueia o cartão do titular até segunda ordem.
    ///
    /// # Regras
    /// - O bloqueio é imediato.
    ///
    /// # Quando usar
    /// O cartão foi roubado.
    #[tool(destructive, approval)]
    fn bloquear() {}

    assert_eq!(Lint::new().run(&catalog![bloquear].unwrap()).len(), 0);
}
