; What JavaScript and TypeScript share.
(class_declaration name: (_) @name) @class
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @method
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @function
(variable_declarator name: (identifier) @name value: (class) @value) @class
(pair key: (_) @name value: [(arrow_function) (function_expression) (generator_function)] @value) @method
(assignment_expression
  left: (member_expression property: (_) @_word (#eq? @_word "exports"))
  right: [(function_expression name: (_) @name) (generator_function name: (_) @name)] @value) @function
(assignment_expression right: (class name: (_) @name) @value) @class
(assignment_expression
  left: [(identifier) @name (member_expression object: (_) @owner property: (_) @name)]
  right: (class !name) @value) @class
(assignment_expression
  left: [(identifier) @name (member_expression object: (_) @owner property: (_) @name)]
  right: [(arrow_function) (function_expression !name) (generator_function !name)] @value) @function
(assignment_expression
  left: [(identifier) @name (member_expression object: (_) @owner property: (_) @name)]
  right: [(function_expression name: (_)) (generator_function name: (_))] @value
  (#not-eq? @name "exports")) @function
(export_statement "default" @name value: [(arrow_function) (function_expression)] @value) @function
(export_statement "default" @name value: (class) @value) @class
(arguments (function_expression name: (_) @name) @function)
(return_statement (function_expression name: (_) @name) @function)
(return_statement (class name: (_) @name) @class)
(variable_declarator value: (call_expression function: (identifier) @_word (#eq? @_word "require"))) @import
(variable_declarator name: (identifier) @name) @variable
(variable_declarator
  name: [
    (array_pattern (identifier) @name)
    (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (identifier) @name)])
  ]) @variable
(import_statement) @import
(export_statement source: (_)) @import
[(arrow_function) (function_expression) (for_statement)] @local
