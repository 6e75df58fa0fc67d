appId: org.idlewave.idlewave
productName: idlewave
directories:
  buildResources: resources
files:
  - out/{main,preload,renderer}/**
  # Bytecode for the Node that built it.
  - "!out/main/*.cache"
  - examples/**
  - resources/icon.png
# Worker threads and the trace readers need real files, which an archive would hide.
asar: false
# No native module is used.
npmRebuild: false
publish: null
# The app cannot be started as a plain Node. The engine is a utility process, which needs none of these.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  # No cookie is ever set, and macOS would ask for the keychain. The two fuses for archives need `asar`.
  enableCookieEncryption: false
  # Changing a fuse breaks the signature, without which Apple silicon refuses to start an app.
  resetAdHocDarwinSignature: true

fileAssociations:
  - { ext: otf2, name: OTF2 trace, mimeType: application/x-otf2, role: Viewer }
  - { ext: prv, name: Paraver trace, mimeType: application/x-paraver-trace, role: Viewer }
  - { ext: paje, name: Paje trace, mimeType: application/x-paje-trace, role: Viewer }

afterAllArtifactBuild: scripts/build-deb.mjs
linux:
  # No AppImage: its launcher turns the sandbox off where user namespaces are restricted.
  target: dir
  category: Development
mac:
  target: [{ target: dmg, arch: [arm64, x64] }]
  category: public.app-category.developer-tools
win:
  target: nsis
nsis:
  # File associations need an installation for all users.
  perMachine: true
