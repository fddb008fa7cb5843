; The installer. build.py gives the ${SETTINGS}, and docs/install.md lists the switches.
!include common.nsh
!if ${QUICK}
  SetCompress off
!else
  SetCompressor /SOLID lzma
  SetCompressorDictSize 32
!endif
!include MUI2.nsh
!include FileFunc.nsh
!include Sections.nsh
!include WinVer.nsh
!include WordFunc.nsh
!include x64.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Pukeko"
!define CLASSES "Software\Classes"
!define PROGRAM "$INSTDIR\Pukeko.exe"
; Marks a copy for all users. The registry could name its folder in another spelling.
!define SHARED "$INSTDIR\ForAllUsers"
Var Scope ; user or machine
Var Switches
Var Chosen ; the folder to install in
; Stands for "no /D was given". Browse adds its last part to the folder that is picked.
!define UNCHOSEN "$WINDIR\Unchosen\Pukeko"
InstallDir "${UNCHOSEN}"
AllowSkipFiles off
BrandingText "Pukeko ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${BANNER}"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WorkStays)"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_LANGDLL_ALLLANGUAGES
!define MUI_LANGDLL_WINDOWTITLE "Pukeko"
!define MUI_LANGDLL_INFO "请选择安装语言。$\nChoose the installer's language."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_COMPONENTS
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE RequireWriting
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
; First in the stream, or the first page would wait for everything to be unpacked.
!insertmacro MUI_RESERVEFILE_LANGDLL
ReserveFile /plugin System.dll
ReserveFile /plugin UserInfo.dll

!macro Text name english chinese
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend
!insertmacro Text Welcome \
  "Pukeko is a workbench for data-mining labs.$\n$\nIt needs no network, no Python and no administrator. An earlier version is replaced, and your work stays." \
  "Pukeko 是面向数据挖掘实验课的工作台。$\n$\n安装不需要网络、Python 或管理员权限。旧版本会被替换，你的文件不受影响。"
!insertmacro Text WorkStays \
  "Pukeko will be removed from this folder. Your own files and settings stay." \
  "将从下面的文件夹中卸载 Pukeko。你自己的文件和设置会保留。"
!insertmacro Text OnPath "Put the pukeko command on PATH" "把 pukeko 命令加入 PATH"
!insertmacro Text ForArff "Open ARFF files with Pukeko" "用 Pukeko 打开 ARFF 文件"
!insertmacro Text IsOpen "Pukeko is open. Close it, then try again." "Pukeko 正在运行。请先关闭它，然后重试。"
!insertmacro Text NoWriting "You cannot write in $INSTDIR. Choose another folder." "无法写入 $INSTDIR。请选择其他文件夹。"
!insertmacro Text NoRemoving \
  "You cannot change the Pukeko in $INSTDIR. Run this program as an administrator." \
  "你无权更改 $INSTDIR 中的 Pukeko。请以管理员身份运行本程序。"
!insertmacro Text ForAllUsers \
  "$INSTDIR holds Pukeko for all users. Choose another folder, or upgrade it as an administrator with /AllUsers." \
  "$INSTDIR 中是为所有用户安装的 Pukeko。请选择其他文件夹，或以管理员身份加上 /AllUsers 来升级它。"
!insertmacro Text OthersFiles \
  "$INSTDIR holds another program's files. Choose another folder." \
  "$INSTDIR 中有其他程序的文件。请选择其他文件夹。"
!insertmacro Text BadFolder \
  "Give /D= last, with a full path and no quotes." "请把 /D= 放在最后，写完整路径，不加引号。"
!insertmacro Text NotAdmin "Only an administrator can install for all users." "只有管理员才能为所有用户安装。"
!insertmacro Text OldWindows "Pukeko needs 64-bit Windows 10 or later." "Pukeko 需要 64 位的 Windows 10 或更高版本。"
!insertmacro Text DataFile "ARFF data" "ARFF 数据"
!insertmacro Text WorkspaceFile "Pukeko workspace" "Pukeko 工作区"
!insertmacro Text ModelFile "Pukeko model" "Pukeko 模型"

!macro Refuse text
  MessageBox MB_ICONSTOP "${text}" /SD IDOK
  SetErrorLevel 2
  Quit
!macroend

!macro _Given _a switch _t _f
  ClearErrors
  ${GetOptions} $Switches ${switch} $R0
  IfErrors `${_f}` `${_t}`
!macroend

!macro _CanWriteIn _a folder _t _f
  ClearErrors
  GetTempFileName $R0 `${folder}`
  IfErrors 0 +2
  StrCpy $R0 ""
  Delete $R0
  StrCmp $R0 "" `${_f}` `${_t}`
!macroend

; Whether an installation for one user must leave $INSTDIR alone.
!macro _IsShared _a _b _t _f
  StrCmp $Scope user 0 `${_f}`
  IfFileExists "${SHARED}" `${_t}` `${_f}`
!macroend

; Windows lets nobody write to a DLL that is in use, so first rule out a lack of rights.
!macro WaitUntilClosed
  ${IfNot} "" CanWriteIn $INSTDIR
    !insertmacro Refuse "$(NoRemoving)"
  ${EndIf}
  FindFirst $0 $1 "$INSTDIR\runtime\python3??.dll"
  ${DoWhile} $1 != ""
    ClearErrors
    FileOpen $2 "$INSTDIR\runtime\$1" a
    ${IfNot} ${Errors}
      FileClose $2
      FindNext $0 $1
    ${ElseIfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(IsOpen)" /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
  FindClose $0
!macroend

; Python edits PATH, because NSIS would cut a long one at 1,024 characters.
!macro EditPath action
  ExecWait '"$INSTDIR\runtime\pythonw.exe" -I "$INSTDIR\runtime\edit_path.py" ${action} $Scope "$INSTDIR\bin"'
!macroend

!macro AddFileType suffix type title
  WriteRegStr SHCTX "${CLASSES}\${type}" "" "${title}"
  WriteRegStr SHCTX "${CLASSES}\${type}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr SHCTX "${CLASSES}\${type}\shell\open\command" "" '"${PROGRAM}" "%1"'
  WriteRegStr SHCTX "${CLASSES}\${suffix}\OpenWithProgids" "${type}" ""
!macroend

; The suffix goes back to the program that had it, such as Weka.
!macro GiveBack suffix type
  ReadRegStr $0 SHCTX "${CLASSES}\${suffix}" ""
  ReadRegStr $1 SHCTX "${KEY}" "Before${suffix}"
  ${If} $0 == "${type}"
    DeleteRegValue SHCTX "${CLASSES}\${suffix}" ""
    ${IfThen} $1 != "" ${|} WriteRegStr SHCTX "${CLASSES}\${suffix}" "" $1 ${|}
  ${EndIf}
!macroend

!macro RemoveFileType suffix type
  !insertmacro GiveBack ${suffix} ${type}
  DeleteRegKey SHCTX "${CLASSES}\${type}"
  DeleteRegValue SHCTX "${CLASSES}\${suffix}\OpenWithProgids" "${type}"
  DeleteRegKey /ifempty SHCTX "${CLASSES}\${suffix}\OpenWithProgids"
  DeleteRegKey /ifempty SHCTX "${CLASSES}\${suffix}"
!macroend

; On the directory page, Abort stays on the page.
Function RequireWriting
  CreateDirectory $INSTDIR
  GetFullPathName $0 $INSTDIR
  ${IfThen} $0 != "" ${|} StrCpy $INSTDIR $0 ${|}
  ReadRegStr $0 SHCTX "${KEY}" InstallLocation
  StrCpy $1 ""
  ${If} ${FileExists} "$INSTDIR\Uninstall.exe"
  ${OrIf} ${FileExists} "$INSTDIR\Licences.txt"
    ${IfNotThen} ${FileExists} "${PROGRAM}" ${|} StrCpy $1 taken ${|}
  ${EndIf}
  ${If} "" IsShared ""
    MessageBox MB_ICONSTOP "$(ForAllUsers)" /SD IDOK
  ${ElseIf} $1 == taken
  ${AndIf} $0 != $INSTDIR ; or it is an installation that was cut short
    MessageBox MB_ICONSTOP "$(OthersFiles)" /SD IDOK
  ${ElseIfNot} "" CanWriteIn $INSTDIR
    MessageBox MB_ICONSTOP "$(NoWriting)" /SD IDOK
  ${Else}
    Return
  ${EndIf}
  ${IfThen} ${Silent} ${|} SetErrorLevel 2 ${|}
  Abort
FunctionEnd

; Of an earlier version in $INSTDIR. The registry keeps the user's choices.
Function RemoveFiles
  ${If} ${FileExists} "${PROGRAM}"
  ${AndIf} ${FileExists} "$INSTDIR\Uninstall.exe"
    !insertmacro WaitUntilClosed
    ${If} $INSTDIR != $Chosen
      !insertmacro EditPath remove
    ${EndIf}
    ExecWait '"$INSTDIR\Uninstall.exe" /S /FilesOnly _?=$INSTDIR'
    Delete "$INSTDIR\Uninstall.exe"
    RMDir $INSTDIR
  ${EndIf}
FunctionEnd

Section Pukeko
  SectionIn RO
  Call RequireWriting
  !insertmacro WaitUntilClosed
  StrCpy $Chosen $INSTDIR
  ; This user's own copy becomes everyone's, so their menu entry and PATH go.
  ReadRegStr $0 HKCU "${KEY}" InstallLocation
  ${If} $Scope == machine
  ${AndIf} $0 == $INSTDIR
  ${AndIfNot} ${FileExists} "${SHARED}"
    ExecWait '"$INSTDIR\Uninstall.exe" /S _?=$INSTDIR'
  ${EndIf}
  ReadRegStr $0 SHCTX "${KEY}" InstallLocation
  ${If} $0 != ""
    StrCpy $INSTDIR $0
    ${IfNotThen} "" IsShared "" ${|} Call RemoveFiles ${|}
    StrCpy $INSTDIR $Chosen
  ${EndIf}
  Call RemoveFiles
  SetOutPath $INSTDIR
  ; Before the files, so that an installation that is cut short can be removed.
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  ${If} $Scope == machine
    FileOpen $0 "${SHARED}" w
    FileClose $0
  ${EndIf}
  WriteRegStr SHCTX "${KEY}" DisplayName Pukeko
  WriteRegStr SHCTX "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${KEY}" DisplayIcon "${PROGRAM}"
  WriteRegStr SHCTX "${KEY}" InstallLocation $INSTDIR
  WriteRegStr SHCTX "${KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr SHCTX "${KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD SHCTX "${KEY}" EstimatedSize ${SIZE}
  WriteRegDWORD SHCTX "${KEY}" NoModify 1
  WriteRegDWORD SHCTX "${KEY}" NoRepair 1
  File /r "${FOLDER}\*"

  CreateShortcut /NoWorkingDir "$SMPROGRAMS\Pukeko.lnk" "${PROGRAM}"
  !insertmacro AddFileType .arff Pukeko.Data "$(DataFile)"
  !insertmacro AddFileType .pukeko Pukeko.Workspace "$(WorkspaceFile)"
  !insertmacro AddFileType .pukeko-model Pukeko.Model "$(ModelFile)"
  WriteRegStr SHCTX "${CLASSES}\.pukeko" "" Pukeko.Workspace
  WriteRegStr SHCTX "${CLASSES}\.pukeko-model" "" Pukeko.Model
SectionEnd

Section "$(OnPath)" PATH
SectionEnd

Section /o "$(ForArff)" ARFF
SectionEnd

Section
  ${If} ${SectionIsSelected} ${PATH}
    !insertmacro EditPath add
    WriteRegStr SHCTX "${KEY}" OnPath yes
  ${Else}
    !insertmacro EditPath remove
    WriteRegStr SHCTX "${KEY}" OnPath no
  ${EndIf}
  !insertmacro GiveBack .arff Pukeko.Data
  ${If} ${SectionIsSelected} ${ARFF}
    ReadRegStr $0 SHCTX "${CLASSES}\.arff" ""
    WriteRegStr SHCTX "${KEY}" Before.arff $0
    WriteRegStr SHCTX "${CLASSES}\.arff" "" Pukeko.Data
    WriteRegStr SHCTX "${KEY}" ForArff yes
  ${Else}
    WriteRegStr SHCTX "${KEY}" ForArff no
  ${EndIf}
  ${RefreshShellIcons}
  SetOutPath $DOCUMENTS ; for the last page's Run
SectionEnd

Function .onInit
  ${GetParameters} $Switches
  ${IfNot} ${Silent}
    !insertmacro MUI_LANGDLL_DISPLAY
  ${EndIf}
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    !insertmacro Refuse "$(OldWindows)"
  ${EndIf}
  SetRegView 64
  StrCpy $Scope user
  StrCpy $1 "$LOCALAPPDATA\Programs\Pukeko"
  ${If} "" Given /AllUsers
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != Admin
      !insertmacro Refuse "$(NotAdmin)"
    ${EndIf}
    SetShellVarContext all
    StrCpy $Scope machine
    StrCpy $1 "$PROGRAMFILES64\Pukeko"
  ${EndIf}
  ; NSIS drops a /D that is quoted or no possible folder, and takes a later switch as part of it.
  System::Call "kernel32::GetCommandLineW() w .r0"
  ClearErrors
  ${WordFind} $0 /D= "E+1}" $0
  ${IfNot} ${Errors}
    ${WordFind} $0 " /" "E+1}" $0
    ${IfNot} ${Errors}
    ${OrIf} $INSTDIR == "${UNCHOSEN}"
      !insertmacro Refuse "$(BadFolder)"
    ${EndIf}
  ${EndIf}
  ${If} $INSTDIR == "${UNCHOSEN}"
    ReadRegStr $INSTDIR SHCTX "${KEY}" InstallLocation
  ${EndIf}
  ${IfThen} $INSTDIR == "" ${|} StrCpy $INSTDIR $1 ${|}

  ReadRegStr $0 SHCTX "${KEY}" OnPath
  ${If} $0 == no
  ${OrIf} "" Given /NoPath
    !insertmacro UnselectSection ${PATH}
  ${EndIf}
  ReadRegStr $0 SHCTX "${CLASSES}\.arff" ""
  ${IfThen} $0 == "" ${|} ReadRegStr $0 HKLM "${CLASSES}\.arff" "" ${|}
  ReadRegStr $1 SHCTX "${KEY}" ForArff
  ${If} "$0$1" == "" ; nobody has ARFF, and the user has not been asked before
  ${OrIf} $0 == Pukeko.Data
  ${OrIf} "" Given /Arff
    !insertmacro SelectSection ${ARFF}
  ${EndIf}
FunctionEnd

Function un.onInit
  ${GetParameters} $Switches
  SetRegView 64
  StrCpy $Scope user
  ReadRegStr $0 HKLM "${KEY}" InstallLocation
  ${If} $0 == $INSTDIR
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != Admin
      ${IfNotThen} "" Given /Elevated ${|} ExecShell runas "$INSTDIR\Uninstall.exe" "/Elevated $Switches" ${|}
      Quit
    ${EndIf}
    SetShellVarContext all
    StrCpy $Scope machine
  ${EndIf}
FunctionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  ${IfNot} "" Given /FilesOnly
    !insertmacro EditPath remove
    ; The menu and the file types may belong to a later installation in another folder.
    ReadRegStr $0 SHCTX "${KEY}" InstallLocation
    ${If} $0 == $INSTDIR
      Delete "$SMPROGRAMS\Pukeko.lnk"
      !insertmacro RemoveFileType .arff Pukeko.Data
      !insertmacro RemoveFileType .pukeko Pukeko.Workspace
      !insertmacro RemoveFileType .pukeko-model Pukeko.Model
      DeleteRegKey SHCTX "${KEY}"
      ${RefreshShellIcons}
    ${EndIf}
  ${EndIf}
  SetDetailsPrint none
  !include "${REMOVALS}"
  Delete "${SHARED}"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir $INSTDIR
SectionEnd
