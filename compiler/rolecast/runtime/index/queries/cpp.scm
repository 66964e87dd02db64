(class_specifier name: (_) @declarator body: (_)) @class
(namespace_definition name: (_) @name) @namespace
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
[(lambda_expression) (friend_declaration)] @local
