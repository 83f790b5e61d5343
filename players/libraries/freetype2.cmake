debian_source(freetype)
add_notice("FreeType. Portions of this software are copyright © The FreeType Project (www.freetype.org). All rights reserved."
           ${source}/docs/FTL.TXT)
generate_file(modules.h "
FT_USE_MODULE(FT_Module_Class, autofit_module_class)
FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, cff_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, winfnt_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, pcf_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, bdf_driver_class)
FT_USE_MODULE(FT_Module_Class, psaux_module_class)
FT_USE_MODULE(FT_Module_Class, psnames_module_class)
FT_USE_MODULE(FT_Module_Class, pshinter_module_class)
FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
FT_USE_MODULE(FT_Renderer_Class, ft_smooth_renderer_class)
FT_USE_MODULE(FT_Renderer_Class, ft_raster1_renderer_class)
")
set(files
    autofit/autofit base/ftbase base/ftbitmap base/ftdebug base/ftinit base/ftmm base/ftsystem
    bdf/bdf cff/cff gzip/ftgzip lzw/ftlzw pcf/pcf psaux/psaux pshinter/pshinter psnames/psnames
    raster/raster sfnt/sfnt smooth/smooth truetype/truetype winfonts/winfnt)
list(TRANSFORM files REPLACE ".+" "src/\\0.c")
# Colour emoji are PNG files inside a font.
static_library(
  FILES ${files}
  HEADERS include
  DEFINE FT2_BUILD_LIBRARY "FT_CONFIG_MODULES_H=<modules.h>" FT_CONFIG_OPTION_SYSTEM_ZLIB
         FT_CONFIG_OPTION_USE_PNG
  USES libpng zlib)
