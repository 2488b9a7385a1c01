# CPack runs this between installing the components and packing them.

# Files with libvmaf's names stay off every search path, so that installing them replaces nothing.
set(stand_in "${CPACK_TEMPORARY_DIRECTORY}/libvmaf")
file(MAKE_DIRECTORY "${stand_in}/opt")
file(RENAME "${stand_in}${CPACK_PACKAGING_INSTALL_PREFIX}" "${stand_in}/opt/acuity-libvmaf")

set(share "${CPACK_TEMPORARY_DIRECTORY}/command${CPACK_PACKAGING_INSTALL_PREFIX}/share")
if(EXISTS "${share}/man/man1/acuity.1")
  execute_process(COMMAND gzip -9 --no-name "${share}/man/man1/acuity.1" COMMAND_ERROR_IS_FATAL ANY)
  # Debian's zsh does not look into site-functions below /usr/share.
  file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
endif()
