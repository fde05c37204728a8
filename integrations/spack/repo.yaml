repo:
  namespace: autobuild
