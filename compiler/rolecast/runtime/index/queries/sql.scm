(create_table (object_reference schema: (_)? @owner name: (_) @name) (column_definitions)? @body) @table
(column_definition name: (_) @name) @field
(create_view (object_reference schema: (_)? @owner name: (_) @name) (keyword_as) @body) @view
(create_materialized_view (object_reference schema: (_)? @owner name: (_) @name) (keyword_as) @body) @view
(create_function (keyword_function) . (object_reference schema: (_)? @owner name: (_) @name) (function_body) @body) @function
(create_procedure (keyword_procedure) . (object_reference schema: (_)? @owner name: (_) @name) (procedure_body) @body) @function
(create_index column: (_) @name) @index
(create_trigger (object_reference name: (_) @name) (keyword_on)) @trigger
(create_type (keyword_type) (object_reference schema: (_)? @owner name: (_) @name)) @type
(create_sequence (object_reference schema: (_)? @owner name: (_) @name)) @sequence
(create_schema (identifier) @name) @namespace
