//! The manual's recipes are the programs that the other tests run.

const PAGE: &str = include_str!("../../../../docs/own-loop.md");
const PROGRAMS: [&str; 3] = [
    include_str!("../../src/bin/async-openai.rs"),
    include_str!("../../src/bin/rig.rs"),
    include_str!("../../src/bin/genai.rs"),
];

#[test]
fn each_recipe_is_exactly_a_programs_source() {
    let mut recipes = Vec::new();
    for block in PAGE.split("```rust\n").skip(1) {
        let (recipe, _) = block.split_once("```").unwrap();
        recipes.push(recipe);
    }
    assert_eq!(recipes, PROGRAMS);
}
