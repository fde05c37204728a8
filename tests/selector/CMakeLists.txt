add_dependencies(selector_test autobuild-model)
