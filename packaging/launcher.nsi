; Pukeko.exe: opens the window with no console behind it, from wherever its folder is.
!include common.nsh
!include FileFunc.nsh
Icon "${ICON}"
SilentInstall silent

Section
  ${GetParameters} $0
  ClearErrors
  Exec '"$EXEDIR\runtime\pythonw.exe" -I "$EXEDIR\bin\pukeko.exe" $0'
  IfErrors 0 +2
    MessageBox MB_ICONSTOP "请先解压整个文件夹，再打开其中的 Pukeko.exe。$\n$\nExtract the whole folder first, then open Pukeko.exe in it."
SectionEnd
