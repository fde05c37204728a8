add_dependencies(features_test autobuild-counting autobuild-reuse)
