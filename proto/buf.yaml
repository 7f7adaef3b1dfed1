version: v2
lint:
  use: [STANDARD]
  # Messages only ever gain fields, which `buf breaking` holds, so there is no second version.
  except: [PACKAGE_VERSION_SUFFIX]
breaking:
  use: [WIRE]
