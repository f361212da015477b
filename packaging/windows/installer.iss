; For Inno Setup. It installs for one person, so it needs no administrator.
[Setup]
AppName=Hushtable
AppVersion={#Version}
DefaultDirName={autopf}\Hushtable
PrivilegesRequired=lowest
DisableProgramGroupPage=yes
ChangesAssociations=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
UninstallDisplayIcon={app}\hushtable.exe
SolidCompression=yes

[Files]
Source: "{#Folder}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Hushtable"; Filename: "{app}\hushtable.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\Hushtable.File"; ValueType: string; ValueData: "Hushtable"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Hushtable.File\shell\open\command"; ValueType: string; ValueData: """{app}\hushtable.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.hushtable"; ValueType: string; ValueData: "Hushtable.File"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\.csv\OpenWithProgids"; ValueType: string; ValueName: "Hushtable.File"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.xlsx\OpenWithProgids"; ValueType: string; ValueName: "Hushtable.File"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.xls\OpenWithProgids"; ValueType: string; ValueName: "Hushtable.File"; Flags: uninsdeletevalue

[Run]
Filename: "{app}\hushtable.exe"; Description: "Open Hushtable"; Flags: postinstall nowait skipifsilent
