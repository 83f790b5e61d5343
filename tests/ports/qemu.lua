-- The commands that run a Linux program on an emulated processor.
return {
  -- The C library is the one that Debian's cross compiler comes with.
  arm64 = "qemu-aarch64 -L /usr/aarch64-linux-gnu",
  -- It has neither AVX nor FMA.
  old_x86_64 = "qemu-x86_64 -cpu Nehalem",
}
