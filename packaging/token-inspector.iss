; The Windows installer. installers.py runs it, and defines Version, Folder and Work.

#define Title "Token Inspector"
#define Window "{app}\" + Title + ".exe"

[Setup]
AppId=TokenInspector
AppName={#Title}
AppVersion={#Version}
; The running program holds it: see inspector/backend/base/windows.py.
AppMutex=TokenInspectorIsRunning
; Installs for the current user, so it needs no administrator.
PrivilegesRequired=lowest
; The same folder as {userpf}, which Wine 8 does not know.
DefaultDirName={localappdata}\Programs\{#Title}
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
ChangesEnvironment=yes
SetupIconFile={#Work}\app.ico
UninstallDisplayIcon={#Window}
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked
Name: path; Description: "Make the token-inspector command available in terminals"; Flags: unchecked

[InstallDelete]
; An older version's libraries must not be found beside the new ones.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Folder}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\{#Title}"; Filename: "{#Window}"
Name: "{autodesktop}\{#Title}"; Filename: "{#Window}"; Tasks: desktopicon

[Registry]
Root: HKA; Subkey: "Software\Classes\TokenInspector.Transcript"; ValueType: string; ValueData: "Transcript"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\TokenInspector.Transcript\DefaultIcon"; ValueType: string; ValueData: "{#Window},0"
Root: HKA; Subkey: "Software\Classes\TokenInspector.Transcript\shell\open\command"; ValueType: string; ValueData: """{#Window}"" open ""%1"""
#include Work + "\file-types.iss"
Root: HKCU; Subkey: "Environment"; ValueType: expandsz; ValueName: "Path"; ValueData: "{olddata};{app}"; Tasks: path; Check: not IsOnPath

[Run]
Filename: "{#Window}"; Description: "{cm:LaunchProgram,{#Title}}"; Flags: nowait postinstall skipifsilent

[Code]
function IsOnPath: Boolean;
var
  Folders: String;
begin
  Result := RegQueryStringValue(HKCU, 'Environment', 'Path', Folders)
    and (Pos(ExpandConstant(';{app};'), ';' + Folders + ';') > 0);
end;

procedure CurUninstallStepChanged(Step: TUninstallStep);
var
  Folders: String;
begin
  if (Step = usPostUninstall) and RegQueryStringValue(HKCU, 'Environment', 'Path', Folders) then
  begin
    Folders := Folders + ';';
    if StringChangeEx(Folders, ExpandConstant(';{app};'), ';', True) > 0 then
      RegWriteExpandStringValue(HKCU, 'Environment', 'Path', Copy(Folders, 1, Length(Folders) - 1));
  end;
end;
