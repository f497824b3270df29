; The installer, for Inno Setup 6.3 or later. build.py compiles it, and gives it Version, Built and Icon.

[Setup]
AppId=Fieldmark
AppName=Fieldmark
AppVersion={#Version}
DefaultDirName={autopf}\Fieldmark
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\fieldmarkw.exe
OutputDir={#Built}\..
OutputBaseFilename=Fieldmark-{#Version}-setup

[InstallDelete]
; An earlier version's libraries must not be found beside the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Built}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Fieldmark"; Filename: "{app}\fieldmarkw.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.fieldmark"; ValueType: string; ValueData: "Fieldmark.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Fieldmark.Project"; ValueType: string; ValueData: "Fieldmark project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Fieldmark.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\fieldmarkw.exe,0"
Root: HKA; Subkey: "Software\Classes\Fieldmark.Project\shell\open\command"; ValueType: string; ValueData: """{app}\fieldmarkw.exe"" ""%1"""

[Run]
Filename: "{app}\fieldmarkw.exe"; Description: "{cm:LaunchProgram,Fieldmark}"; Flags: nowait postinstall skipifsilent
