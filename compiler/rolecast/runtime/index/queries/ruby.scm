(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @class
(module name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @module
(method name: (_) @name) @method
(singleton_method name: (_) @name) @method
(alias name: (_) @name) @method
(assignment left: (constant) @name) @constant
(call
  method: (identifier) @_word
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_word "alias_method" "define_method")) @method
(call
  method: (identifier) @_word
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_word "attr_reader" "attr_writer" "attr_accessor")) @property
(call method: (identifier) @_word (#any-of? @_word "require" "require_relative")) @import
