# What a server of #[tool] functions does not offer. Everything else in the suite must pass.
server:
  # No resources.
  - resources-list
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  - resources-subscribe
  - resources-unsubscribe
  - sep-2164-resource-not-found
  - caching:sep-2549-resources-list-caching-hints
  - caching:sep-2549-resources-templates-list-caching-hints

  # No prompts, and so no completion of their arguments.
  - prompts-list
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - completion-complete
  - caching:sep-2549-prompts-list-caching-hints
  - input-required-result-non-tool-request

  # No logging, sampling or roots, which 2026-07-28 deprecates.
  - logging-set-level
  - tools-call-with-logging
  - tools-call-sampling
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-multiple-input-requests
  - input-required-result-capability-check

  # These need a tool that demands sampling. Ours demand only elicitation, for an approval.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400

  # These need tools that put their own forms to the user. Ours ask only for an approval, which
  # mcp_clients.py, replicas.py and tests/mcp cover.
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - input-required-result-basic-elicitation
  - input-required-result-request-state
  - input-required-result-multi-round
  - input-required-result-result-type
  - input-required-result-tampered-state
  - input-required-result-missing-input-response
  - input-required-result-ignore-extra-params

  # This needs a tool that closes its own response stream halfway.
  - server-sse-polling:server-sse-disconnect-resume

  # No argument is mirrored into a header with x-mcp-header.
  - http-custom-header-server-validation

  # This needs `if`, `$anchor` and `$defs` published as written. We inline references, and refuse a keyword that we do not enforce.
  - json-schema-2020-12
