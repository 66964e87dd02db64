; C++ uses these too.
(function_definition declarator: (_) @declarator) @function
(struct_specifier name: (_) @declarator body: (_)) @struct
(union_specifier name: (_) @declarator body: (_)) @struct
(enum_specifier name: (_) @declarator body: (_)) @enum
(enumerator name: (_) @name) @constant
(type_definition declarator: (_) @declarator) @type
(declaration declarator: (_) @declarator) @variable
(field_declaration declarator: (_) @declarator) @field
(preproc_def name: (_) @name) @macro
(preproc_function_def name: (_) @name) @macro
(preproc_include) @import
